#include "backend_cuda/jit/name_list.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 80 };

void par_list_name(par_name_list *list, const char *prefix, const char *name, size_t length) {
    char item[LONGEST_NAME + 20];
    snprintf(item, sizeof item, "`%s%.*s`", prefix, length < LONGEST_NAME ? (int)length : LONGEST_NAME, name);
    if (strstr(list->text, item) || strstr(list->text, " and others")) return;

    char *joint = strstr(list->text, " and `");
    if (joint) {
        const char *last = joint + strlen(" and");
        *joint = ',';
        memmove(joint + 1, last, strlen(last) + 1);
    }
    size_t used = strlen(list->text), room = sizeof list->text - used;
    snprintf(list->text + used, room, "%s%s", list->count++ ? " and " : "", room < 2 * sizeof item ? "others" : item);
}

void par_describe_undefined(const par_name_list *list, char *text, size_t size) {
    int several = list->count > 1;
    snprintf(text, size,
             "%s %s no definition that the GPU can see; define %s in a PAR_CODE above the function, or take %s with "
             "par-embed",
             list->text, several ? "have" : "has", several ? "them" : "it", several ? "their files" : "its file");
}
