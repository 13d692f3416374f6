// Draws a frame's habitat, and its herds: one instanced call for each.
#ifndef BILLOW_RENDER_HERDS_H
#define BILLOW_RENDER_HERDS_H

#include "render/painter.h"

// Before any pass. False means that the device failed.
bool herds_upload(painter *self, const frame *contents);

void herds_cast_shadows(painter *self, const frame *contents);
void herds_draw(painter *self, const frame *contents);

#endif
