// The demo character's face and hair. Places on the head are a yaw from the nose toward her left,
// and a pitch up from the level of the ears.
#include "scenes/runner.h"
#include "scenes/solids.h"

enum { INK = 0x33201f, IRIS = 0x1c7380, WHITE = 0xffffff, BLUSH = 0xf2917f, LIPS = 0xa8433f };

// The point `lift` metres above the skin.
static bw_vec3 on_head(float yaw, float pitch, float lift) {
    bw_vec3 outward =
        vec3(bwi_cos(pitch) * bwi_sin(yaw), bwi_sin(pitch), bwi_cos(pitch) * bwi_cos(yaw));
    float jaw = smooth_step(-0.3f, -1.1f, outward.y);
    bw_vec3 skull = vec3(0.148f * outward.x * (1 - 0.1f * jaw), 1.43f + 0.148f * outward.y,
                         0.142f * outward.z + 0.005f + 0.028f * jaw);
    return vec3_add_scaled(skull, outward, lift);
}

static builder_vertex skin_vertex(const void *context, float u, float v) {
    (void)context;
    float yaw = 2 * BWI_PI * (u - 0.5f);
    float pitch = BWI_PI * (0.5f - v);
    float from_cheek = vec3_length(vec3(fabsf(yaw) - 0.62f, 1.4f * (pitch + 0.38f), 0));
    bw_vec3 color = vec3_lerp(color_from_srgb(RUNNER_SKIN), color_from_srgb(BLUSH),
                              0.7f * smooth_step(0.3f, 0.02f, from_cheek));
    return (builder_vertex){on_head(yaw, pitch, 0), color, skin_rigid(RUNNER_HEAD)};
}

// A low dome that follows the skin. Its half sizes are angles.
typedef struct patch {
    float yaw, pitch;
    float half_width, half_height;
    float lift, thickness;
    uint32_t color;
} patch;

static builder_vertex patch_vertex(const void *context, float u, float v) {
    const patch *dome = context;
    float ring = bwi_sin(BWI_PI * v);
    bw_vec3 position = on_head(dome->yaw + dome->half_width * ring * bwi_cos(2 * BWI_PI * u),
                               dome->pitch + dome->half_height * ring * bwi_sin(2 * BWI_PI * u),
                               dome->lift + dome->thickness * bwi_cos(BWI_PI * v));
    return (builder_vertex){position, color_from_srgb(dome->color), skin_rigid(RUNNER_HEAD)};
}

// A brush stroke on the skin, thin at both ends. Its middle is `arch` above the line between them.
typedef struct stroke {
    float yaw, pitch;
    float half_width, arch, slope;
    float half_height;
    uint32_t color;
} stroke;

static builder_vertex stroke_vertex(const void *context, float u, float v) {
    const stroke *line = context;
    float along = -bwi_cos(BWI_PI * v);
    float girth = bwi_sin(BWI_PI * v);
    float pitch = line->pitch + line->slope * along - line->arch * along * along;
    bw_vec3 position = on_head(line->yaw + line->half_width * along,
                               pitch + line->half_height * girth * bwi_sin(2 * BWI_PI * u),
                               0.003f + 0.003f * girth * bwi_cos(2 * BWI_PI * u));
    return (builder_vertex){position, color_from_srgb(line->color), skin_rigid(RUNNER_HEAD)};
}

static void add_patch(builder *build, patch dome) {
    builder_add_surface(build, &(builder_surface){BUILDER_SOLID, 20, 9, patch_vertex, &dome});
}

static void add_stroke(builder *build, stroke line) {
    builder_add_surface(build, &(builder_surface){BUILDER_SOLID, 6, 15, stroke_vertex, &line});
}

static void add_face(builder *build) {
    builder_add_surface(build, &(builder_surface){BUILDER_SOLID, 44, 29, skin_vertex, NULL});
    for (runner_side side = RUNNER_LEFT; side <= RUNNER_RIGHT; side++) {
        float x = runner_mirror(side);
        add_patch(build, (patch){0.41f * x, -0.1f, 0.175f, 0.19f, 0, 0.002f, WHITE});
        add_patch(build, (patch){0.385f * x, -0.095f, 0.125f, 0.165f, 0.0015f, 0.002f, IRIS});
        add_patch(build, (patch){0.38f * x, -0.08f, 0.08f, 0.115f, 0.003f, 0.0015f, INK});
        add_patch(build,
                  (patch){0.385f * x + 0.04f, -0.03f, 0.04f, 0.043f, 0.0045f, 0.001f, WHITE});
        add_stroke(build, (stroke){0.425f * x, 0.08f, 0.2f, 0.125f, -0.01f * x, 0.032f, INK});
        add_stroke(build, (stroke){0.42f * x, 0.24f, 0.16f, 0.04f, 0, 0.02f, RUNNER_HAIR});
        add_patch(build, (patch){1.52f * x, -0.2f, 0.12f, 0.19f, 0.006f, 0.018f, RUNNER_SKIN});
    }
    add_patch(build, (patch){0, -0.3f, 0.075f, 0.065f, 0, 0.013f, RUNNER_SKIN});
    add_stroke(build, (stroke){0, -0.57f, 0.2f, -0.08f, 0, 0.03f, LIPS});
    builder_end_mesh(build, "Head", "Body");
}

// The pitch at which the hair ends: a fringe parted to one side, a lock before each ear, and the
// nape.
static float hairline(float yaw) {
    const float parting = 0.35f;
    float fringe = 0.62f - 0.5f * sqrtf(fabsf(yaw - parting) + 0.01f) * (yaw < parting ? 0.8f : 1);
    float around = fabsf(yaw);
    float lock = smooth_step(0.32f, 0, fabsf(around - 1.15f));
    float back = -0.8f * smooth_step(1.55f, 2.1f, around);
    return lerp_float(fringe, back, smooth_step(0.9f, 1.4f, around)) - 0.35f * lock;
}

// A shell from the crown to the hairline, where it curls under and closes inside the head.
static builder_vertex hair_vertex(const void *context, float u, float v) {
    (void)context;
    float yaw = 2 * BWI_PI * (u - 0.5f);
    float down = bwi_sin(BWI_PI / 2 * min_float(v / 0.92f, 1));
    float strands = 0.004f * down * fabsf(bwi_sin(7 * yaw + 1.5f * down));
    float lift = lerp_float(0.02f + strands, -0.004f, smooth_step(0.68f, 0.95f, v));
    bw_vec3 position =
        v < 1 ? on_head(yaw, lerp_float(BWI_PI / 2, hairline(yaw), down), lift) : vec3(0, 1.45f, 0);
    return (builder_vertex){position, color_from_srgb(RUNNER_HAIR), skin_rigid(RUNNER_HEAD)};
}

static void add_hair(builder *build) {
    static const solid_section tie[] = {{{0, 1.553f, -0.135f}, 0.043f, 0.043f},
                                        {{0, 1.565f, -0.151f}, 0.044f, 0.044f}};
    builder_add_surface(build, &(builder_surface){BUILDER_SOLID, 112, 22, hair_vertex, NULL});
    runner_add_strands(build);
    solid_add_loft(build, &(solid_loft){tie, 2, 0.25f, RUNNER_GOLD, .joint = RUNNER_HEAD});
    builder_end_mesh(build, "Hair", "Hair");
}

void runner_add_head(builder *build) {
    add_face(build);
    add_hair(build);
}
