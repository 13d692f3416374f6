// Splits the colours into groups, the most varied first, then refines them by Lloyd's algorithm.
#include "render/palette.h"

#include "base/maths.h"
#include "base/sort.h"

enum { MAX_SAMPLES = 1 << 18, REFINEMENTS = 3 };

// How much the eye minds an error in red, green and blue.
static const int CHANNEL_WEIGHTS[3] = {3, 4, 2};

typedef struct shade {
    pixel color;
    float weight;
} shade;

typedef struct moments {
    double weight, sums[3], squares[3];
} moments;

// A run of the shades.
typedef struct group {
    uint32_t first, count;
    moments moments;
} group;

static int channel_of(pixel color, int channel) {
    return channel == 0 ? color.red : channel == 1 ? color.green : color.blue;
}

static uint32_t hex_of(pixel color) {
    return (uint32_t)color.red << 16 | (uint32_t)color.green << 8 | color.blue;
}

static void accumulate(moments *total, shade added) {
    total->weight += added.weight;
    for (int channel = 0; channel < 3; channel++) {
        double value = channel_of(added.color, channel);
        total->sums[channel] += added.weight * value;
        total->squares[channel] += added.weight * value * value;
    }
}

static pixel mean_of(const moments *total) {
    return (pixel){(uint8_t)lround(total->sums[0] / total->weight),
                   (uint8_t)lround(total->sums[1] / total->weight),
                   (uint8_t)lround(total->sums[2] / total->weight), 255};
}

static double spread_of(const moments *total, int channel) {
    double sum = total->sums[channel];
    return CHANNEL_WEIGHTS[channel] * (total->squares[channel] - sum * sum / total->weight);
}

// One pixel from each equal stretch of the pictures, at a scattered place so as to miss no stripe.
static uint32_t take_samples(const picture *pictures, uint32_t picture_count, bwi_keyed *samples) {
    size_t area = (size_t)pictures[0].width * pictures[0].height;
    size_t stretch = (area * picture_count + MAX_SAMPLES - 1) / MAX_SAMPLES;
    uint32_t count = (uint32_t)(area * picture_count / stretch);
    for (uint32_t i = 0; i < count; i++) {
        size_t place = i * stretch + (i * 2654435761u >> 8) % stretch;
        samples[i] = (bwi_keyed){.key = hex_of(pictures[place / area].pixels[place % area])};
    }
    return count;
}

// Weights grow more slowly than counts, so that a wide backdrop leaves colours for a small face.
static uint32_t count_shades(const bwi_keyed *sorted, uint32_t sample_count, shade *shades) {
    uint32_t count = 0;
    for (uint32_t first = 0, end = 0; first < sample_count; first = end) {
        while (end < sample_count && sorted[end].key == sorted[first].key) {
            end++;
        }
        shades[count++] =
            (shade){pixel_from_hex((uint32_t)sorted[first].key), powf((float)(end - first), 0.8f)};
    }
    return count;
}

static group make_group(const shade *shades, uint32_t first, uint32_t count) {
    group made = {.first = first, .count = count};
    for (uint32_t i = first; i < first + count; i++) {
        accumulate(&made.moments, shades[i]);
    }
    return made;
}

// Cuts a group at its mean in one channel, and returns the upper part.
static group split(group *whole, shade *shades, int channel) {
    double mean = whole->moments.sums[channel] / whole->moments.weight;
    uint32_t end = whole->first + whole->count;
    uint32_t middle = whole->first;
    for (uint32_t i = whole->first; i < end; i++) {
        if (channel_of(shades[i].color, channel) < mean) {
            shade lower = shades[i];
            shades[i] = shades[middle];
            shades[middle++] = lower;
        }
    }
    *whole = make_group(shades, whole->first, middle - whole->first);
    return make_group(shades, middle, end - middle);
}

static void divide(palette *self, shade *shades, uint32_t shade_count) {
    group groups[PALETTE_CAPACITY] = {make_group(shades, 0, shade_count)};
    for (self->count = 1; self->count < PALETTE_CAPACITY; self->count++) {
        group *widest = NULL;
        int widest_channel = 0;
        double most = 0.25; // Two shades of weight 1 that differ at all spread more than this.
        for (uint32_t i = 0; i < 3 * self->count; i++) {
            double spread = spread_of(&groups[i / 3].moments, (int)(i % 3));
            if (spread > most) {
                most = spread;
                widest = &groups[i / 3];
                widest_channel = (int)(i % 3);
            }
        }
        if (!widest) {
            break;
        }
        groups[self->count] = split(widest, shades, widest_channel);
    }
    for (uint32_t i = 0; i < self->count; i++) {
        self->colors[i] = mean_of(&groups[i].moments);
    }
}

static uint8_t search(const palette *self, pixel color) {
    uint32_t nearest = 0;
    int least = INT32_MAX;
    for (uint32_t i = 0; i < self->count; i++) {
        int red = self->colors[i].red - color.red;
        int green = self->colors[i].green - color.green;
        int blue = self->colors[i].blue - color.blue;
        int error = CHANNEL_WEIGHTS[0] * red * red + CHANNEL_WEIGHTS[1] * green * green +
                    CHANNEL_WEIGHTS[2] * blue * blue;
        if (error < least) {
            least = error;
            nearest = i;
        }
    }
    return (uint8_t)nearest;
}

static void refine(palette *self, const shade *shades, uint32_t shade_count) {
    moments totals[PALETTE_CAPACITY] = {0};
    for (uint32_t i = 0; i < shade_count; i++) {
        accumulate(&totals[search(self, shades[i].color)], shades[i]);
    }
    for (uint32_t i = 0; i < self->count; i++) {
        if (totals[i].weight > 0) {
            self->colors[i] = mean_of(&totals[i]);
        }
    }
}

palette *palette_choose(const picture *pictures, uint32_t picture_count, bwi_arena *arena) {
    bwi_arena scratch = bwi_arena_sibling(arena);
    bwi_keyed *samples = bwi_new(&scratch, bwi_keyed, 2 * MAX_SAMPLES);
    shade *shades = bwi_new(&scratch, shade, MAX_SAMPLES);
    palette *self = scratch.failed ? NULL : bwi_new(arena, palette, 1);
    if (self) {
        uint32_t sample_count = take_samples(pictures, picture_count, samples);
        bwi_sort(samples, samples + MAX_SAMPLES, sample_count);
        uint32_t shade_count = count_shades(samples, sample_count, shades);
        divide(self, shades, shade_count);
        for (int i = 0; i < REFINEMENTS; i++) {
            refine(self, shades, shade_count);
        }
    }
    bwi_arena_free(&scratch);
    return self;
}

uint8_t palette_nearest(palette *self, pixel color) {
    uint32_t key = hex_of(color) | 1u << 24;
    palette_memo *memo = &self->memos[key * 2654435761u >> 16];
    if (memo->color != key) {
        *memo = (palette_memo){key, search(self, color)};
    }
    return memo->index;
}
