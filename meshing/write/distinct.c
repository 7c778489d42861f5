/* Checks that a job's outputs are different files from each other, and from the inputs of its model. */
#include <string.h>
#include <sys/stat.h>

#include "base/os/path.h"
#include "geometry/model.h"
#include "zerosieve/files.h"

/* A file that exists is known by its inode, and one that does not by its directory's inode and its name. */
typedef struct destination {
    dev_t device;
    ino_t inode;
    char *name;   /* It is empty for a file that exists. */
    size_t index; /* Its index among the paths. */
} destination;

typedef ZS_ARRAY(destination) destinations;

/* A device such as /dev/null can take any number of outputs, so it is skipped. So is a path that cannot be
 * resolved, which gets its own error when it is opened. */
static zs_status add_destination(destinations *all, const char *path, size_t index) {
    struct stat about;
    char target[PATH_MAX] = "", directory[PATH_MAX];
    if (stat(path, &about) != 0 && (zs_path_follow_links(target, path) ||
                                    zs_path_beside(directory, target, ".") || stat(directory, &about) != 0))
        return ZS_OK;
    if (S_ISCHR(about.st_mode)) return ZS_OK;
    const destination one = {about.st_dev, about.st_ino, strdup(zs_path_name(target)), index};
    const zs_status status = one.name ? ZS_PUSH(*all, one) : ZS_FAIL_MEMORY();
    if (status != ZS_OK) free(one.name);
    return status;
}

static int compare_files(const destination *a, const destination *b) {
    if (a->device != b->device) return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode) return a->inode < b->inode ? -1 : 1;
    return strcmp(a->name, b->name);
}

static int compare_files_then_indices(const void *first, const void *second) {
    const destination *a = first, *b = second;
    const int order = compare_files(a, b);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* The frames of an animation may be a million outputs, so they are sorted and not compared in pairs. */
static zs_status find_repeat(destinations *all, const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) ZS_TRY(add_destination(all, paths[i], i));
    if (all->count) qsort(all->items, all->count, sizeof *all->items, compare_files_then_indices);
    for (uint32_t i = 1; i < all->count; i++)
        if (compare_files(&all->items[i - 1], &all->items[i]) == 0)
            return ZS_FAIL(ZS_BAD_INPUT,
                           "the outputs %.700s and %.700s are the same file; give each its own file",
                           paths[all->items[i - 1].index], paths[all->items[i].index]);
    return ZS_OK;
}

zs_status zs_check_distinct_outputs(const zs_model *model, const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!paths || !paths[i]) return ZS_FAIL(ZS_BAD_INPUT, "the path of output %zu is NULL", i);
        if (model) ZS_TRY(zs_input_files_check_output(&model->inputs, paths[i]));
    }
    destinations all = {0};
    const zs_status status = find_repeat(&all, paths, count);
    for (uint32_t i = 0; i < all.count; i++) free(all.items[i].name);
    free(all.items);
    return status;
}
