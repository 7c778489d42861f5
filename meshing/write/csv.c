/* Cells as CSV: a header, then the integer coordinates of a cell on each row, in Morton order. */
#include "meshing/write/write.h"

typedef struct csv_table {
    zs_output *file;
    int dimension;
} csv_table;

static zs_status write_rows(const zs_cell *cells, size_t count, void *user) {
    const csv_table *table = user;
    for (size_t i = 0; i < count; i++) {
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(table->file));
        uint64_t index[3];
        zs_cell_coordinates(cells[i], table->dimension, index);
        zs_output_row(table->file, index, table->dimension, ',');
    }
    return zs_output_status(table->file);
}

zs_status zs_cells_write_csv(zs_engine *engine, zs_output *file, const zs_write_options *options) {
    (void)options;
    csv_table table = {file, zs_engine_get_info(engine)->dimension};
    zs_output_text(file, "%.*s\n", 2 * table.dimension - 1, "i,j,k");
    return zs_engine_visit_cells(engine, ZS_LIST_ACTIVE, write_rows, &table);
}
