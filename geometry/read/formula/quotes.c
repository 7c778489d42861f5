#include "geometry/read/formula/quotes.h"

#include <sys/stat.h>

#include "base/text.h"

typedef struct zs_loaded_data {
    dev_t device;
    ino_t inode;
    zs_data_loader *load;
    char *variant;
    size_t size;
    const zs_data *data;
} loaded;

void zs_quotes_release(zs_quotes *quotes) {
    for (uint32_t i = 0; i < quotes->loaded.count; i++) free(quotes->loaded.items[i].variant);
    free(quotes->loaded.items);
    free(quotes->texts.items);
}

zs_status zs_call_node(const zs_quoted_call *call, uint32_t argument, zs_node_id *node) {
    if (zs_call_has_quote(call, argument))
        return ZS_FAIL(ZS_BAD_INPUT, "argument %u of '%s' takes no quotes; write it as in %s", argument + 1,
                       call->name, call->usage);
    *node = call->arguments[argument].node;
    return ZS_OK;
}

zs_status zs_call_point(const zs_quoted_call *call, uint32_t first, zs_node_id point[3]) {
    if (call->count != first && call->count != first + 3)
        return ZS_FAIL(ZS_BAD_INPUT, "'%s' ends with three coordinates, or with none as in %s", call->name,
                       call->usage);
    for (int k = 0; k < 3; k++) {
        point[k] = zs_graph_axis(k);
        if (call->count > first) ZS_TRY(zs_call_node(call, first + (uint32_t)k, &point[k]));
    }
    return ZS_OK;
}

zs_status zs_call_path(const zs_quoted_call *call, uint32_t argument, char **path) {
    const char *folder = call->quotes->folder;
    const zs_span file = zs_call_quote(call, argument);
    *path = NULL;
    if (!folder)
        return ZS_FAIL(ZS_BAD_INPUT, "this text may not open files; only a model that is given a folder may");
    if (!file.length) return ZS_FAIL(ZS_BAD_INPUT, "the file's name in quotes is empty");
    zs_text text = {0};
    if (file.text[0] != '/' && *folder && strcmp(folder, ".") != 0)
        zs_text_append(&text, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
    zs_text_append(&text, "%.*s", (int)file.length, file.text);
    const zs_status status =
        text.failed ? ZS_FAIL_MEMORY() : zs_input_files_add(&call->graph->inputs, text.data);
    if (status == ZS_OK)
        *path = text.data;
    else
        free(text.data);
    return status;
}

static zs_status load_once(const zs_quoted_call *call, const char *path, zs_data_loader *load,
                           const void *variant, size_t size, const zs_data **out) {
    zs_quotes *quotes = call->quotes;
    struct stat about = {0};
    const bool exists = stat(path, &about) == 0;
    for (uint32_t i = 0; exists && i < quotes->loaded.count; i++) {
        const loaded *old = &quotes->loaded.items[i];
        *out = old->data;
        if (old->device == about.st_dev && old->inode == about.st_ino && old->load == load &&
            old->size == size && (!size || !memcmp(old->variant, variant, size)))
            return ZS_OK;
    }
    char *copy = calloc(size + 1, 1);
    if (!copy) return ZS_FAIL_MEMORY();
    if (size) memcpy(copy, variant, size);
    zs_data *data = NULL;
    zs_status status = load(&data, path, copy);
    if (status == ZS_OK) zs_graph_add_data(call->graph, data);
    if (status == ZS_OK) status = call->graph->status;
    if (status == ZS_OK)
        status = ZS_PUSH(quotes->loaded, ((loaded){about.st_dev, about.st_ino, load, copy, size, data}));
    if (status != ZS_OK) free(copy);
    *out = data;
    zs_data_destroy(data);
    return status;
}

zs_status zs_call_load(const zs_quoted_call *call, zs_data_loader *load, const void *variant, size_t size,
                       const zs_data **out) {
    char *path = NULL;
    ZS_TRY(zs_call_path(call, 0, &path));
    const zs_status status = load_once(call, path, load, variant, size, out);
    free(path);
    return status;
}
