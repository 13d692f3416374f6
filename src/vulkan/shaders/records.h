// Lets a record be declared once, for C and GLSL.
#ifndef BILLOW_VULKAN_RECORDS_H
#define BILLOW_VULKAN_RECORDS_H

#ifdef VULKAN
#define RECORD(name) struct name
#define WORD uint
#define VECTOR vec3
#else
#include <billow/base.h>
#define RECORD(name)                                                                               \
    typedef struct name name;                                                                      \
    struct name
#define WORD uint32_t
#define VECTOR bw_vec3
#endif

#endif
