// The whole step of a cloth that is lean. With its records in shared memory it needs fewer
// registers, so more workgroups run at once.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SHARES_RECORDS
#include "cloth_whole.glsl"
