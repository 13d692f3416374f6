#include "render/space.h"

// The front is +z, as in glTF. Where z is up it is -y, as in Blender.
space space_create(bw_vec3 up, bool faces_backward) {
    bw_vec3 y = vec3_unit_or(up, vec3(0, 1, 0));
    bw_vec3 front = fabsf(y.z) < 0.7f ? vec3(0, 0, 1) : vec3(0, -1, 0);
    bw_vec3 x = vec3_unit(vec3_cross(y, vec3_scale(front, faces_backward ? -1 : 1)));
    return (space){.upright = quat_conjugate(bwi_quat_from_axes(x, y, vec3_cross(x, y)))};
}

bw_position space_to_world(const space *self, bw_vec3 point) {
    bw_vec3 offset = quat_rotate(quat_conjugate(self->upright), point);
    return (bw_position){self->origin.x + offset.x, self->origin.y + offset.y,
                         self->origin.z + offset.z};
}

bwi_affine space_from_placement(const space *self, const bw_placement *placement) {
    bw_vec3 offset = vec3((float)(placement->position.x - self->origin.x),
                          (float)(placement->position.y - self->origin.y),
                          (float)(placement->position.z - self->origin.z));
    const bw_transform transform = {quat_rotate(self->upright, offset),
                                    quat_multiply(self->upright, placement->rotation),
                                    placement->scale};
    return bwi_affine_from_transform(&transform);
}
