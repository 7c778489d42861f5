#include "cli/syntax.h"

#include <string.h>

size_t length_to_comma(const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length] && (text[length] != ',' || depth); length++)
        depth += (strchr("([{", text[length]) != NULL) - (strchr(")]}", text[length]) != NULL);
    return length;
}

const char *name_in(const char *setting, size_t *length) {
    const char *name = setting + strspn(setting, " \t");
    *length = strcspn(name, "= \t");
    return name;
}

bool has_parameter(const zs_model *model, const char *name, size_t length, double *value) {
    const char *own;
    for (size_t i = 0; (own = zs_model_parameter(model, i, value)); i++)
        if (strlen(own) == length && strncmp(own, name, length) == 0) return true;
    return false;
}
