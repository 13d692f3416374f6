// The whole step of a cloth that is rich.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cloth_whole.glsl"
