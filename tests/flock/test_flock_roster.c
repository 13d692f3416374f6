// Ids, columns and queries, while boids come, go and move at random.
#include "support/flocks.h"

enum { CAPACITY = 3000, SPECIES = 3, MOST_HITS = 40 };

// What the host believes, in an order of its own.
typedef struct ledger {
    aviary birds;
    uint64_t seed;
    uint32_t count;
    bw_boid boids[CAPACITY];
} ledger;

static uint32_t color_of(bw_boid boid) {
    return (uint32_t)(boid.id * 2654435761U >> 8) & 0xffffff;
}

static ledger *ledger_create(uint64_t seed) {
    static const uint32_t sizes[] = {sizeof(uint64_t), 3};
    bw_flock_def def = bw_flock_def_default();
    def.capacity = CAPACITY;
    def.column_sizes = sizes;
    def.column_count = 2;
    def.varied = true;
    ledger *book = test_calloc(1, sizeof *book);
    book->birds = aviary_create(NULL, &def);
    book->seed = seed;
    aviary_set(&book->birds, 1, BW_SPECIES_SIZE, 0.6f);
    assert_ok(bw_flock_set_bounds(book->birds.world, book->birds.flock, BW_BOUNDS_WRAP,
                                  vec3(-20, -20, -20), vec3(20, 20, 20)));
    return book;
}

static void ledger_destroy(ledger *book) {
    aviary_destroy(&book->birds);
    test_free(book);
}

static void add_one(ledger *book) {
    const aviary *birds = &book->birds;
    uint32_t species = random_below(&book->seed, SPECIES);
    bw_vec3 position = random_in_cube(&book->seed, 20);
    bw_boid boid = aviary_add(birds, species, position, random_in_cube(&book->seed, 5));
    uint64_t *ids = bw_flock_column(birds->world, birds->flock, 0);
    uint8_t *bytes = bw_flock_column(birds->world, birds->flock, 1);
    size_t row = book->count;
    assert_int_equal(bw_flock_row(birds->world, birds->flock, boid), row);
    assert_int_equal(ids[row] | bytes[3 * row + 2], 0);
    ids[row] = boid.id;
    bytes[3 * row + 2] = (uint8_t)(species + 1);
    bw_boid_state state = bw_boid_state_default();
    assert_ok(bw_flock_get_boid(birds->world, birds->flock, boid, &state));
    assert_vec3_near(state.position, position, 0);
    state.color = color_of(boid);
    assert_ok(bw_flock_set_boid(birds->world, birds->flock, boid, &state));
    book->boids[book->count++] = boid;
}

static void change_one(ledger *book, bool removes) {
    const aviary *birds = &book->birds;
    bw_boid *boid = &book->boids[random_below(&book->seed, book->count)];
    bw_boid_state state = bw_boid_state_default();
    if (removes) {
        assert_ok(bw_flock_remove_boid(birds->world, birds->flock, *boid));
        assert_status(bw_flock_remove_boid(birds->world, birds->flock, *boid),
                      BW_ERROR_STALE_HANDLE);
        *boid = book->boids[--book->count];
    } else {
        assert_ok(bw_flock_get_boid(birds->world, birds->flock, *boid, &state));
        state.position = random_in_cube(&book->seed, 20);
        assert_ok(bw_flock_set_boid(birds->world, birds->flock, *boid, &state));
    }
}

// Steps by a frame of 0 to 3 steps, and makes up to this many changes.
static void churn(ledger *book, uint32_t most_changes) {
    assert_ok(bw_world_step(book->birds.world, AVIARY_STEP * (float)random_below(&book->seed, 4)));
    for (uint32_t i = random_below(&book->seed, most_changes); i > 0; i--) {
        uint32_t choice = random_below(&book->seed, 4);
        if (book->count == 0 || (choice < 2 && book->count < CAPACITY)) {
            add_one(book);
        } else {
            change_one(book, choice == 2);
        }
    }
    aviary_read(&book->birds);
}

TEST(ids_columns_and_traits_stay_with_their_boids) {
    ledger *book = ledger_create(1);
    const aviary *birds = &book->birds;
    const uint64_t *ids = bw_flock_column(birds->world, birds->flock, 0);
    const uint8_t *bytes = bw_flock_column(birds->world, birds->flock, 1);
    for (uint32_t round = 0; round < 100; round++) {
        churn(book, 2 + round);
        assert_int_equal(birds->count, book->count);
        for (uint32_t i = 0; i < book->count; i++) {
            bw_boid boid = book->boids[i];
            size_t row = bw_flock_row(birds->world, birds->flock, boid);
            bw_boid_state boid_state = bw_boid_state_default();
            assert_ok(bw_flock_get_boid(birds->world, birds->flock, boid, &boid_state));
            assert_int_equal(bw_flock_boid(birds->world, birds->flock, (uint32_t)row).id, boid.id);
            assert_int_equal(ids[row], boid.id);
            assert_int_equal(bytes[3 * row + 2], boid_state.species + 1);
            assert_int_equal(boid_state.color, color_of(boid));
            assert_vec3_near(boid_state.position, birds->positions[row], 0);
        }
    }
    ledger_destroy(book);
}

static bool is_among(const ledger *book, size_t row, uint32_t species) {
    const uint8_t *bytes = bw_flock_column(book->birds.world, book->birds.flock, 1);
    return species >> (bytes[3 * row + 2] - 1) & 1;
}

static uint32_t count_nearer(const ledger *book, bw_vec3 center, float radius, uint32_t species) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < book->count; row++) {
        count += vec3_distance(book->birds.positions[row], center) < radius &&
                 is_among(book, row, species);
    }
    return count;
}

// Each hit has as many boids nearer than it as there are hits before it.
static void assert_nearest_first(const ledger *book, bw_vec3 center, uint32_t species,
                                 const bw_boid_hit *hits, uint32_t count) {
    const aviary *birds = &book->birds;
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(bw_flock_row(birds->world, birds->flock, hits[i].boid), hits[i].row);
        assert_true(is_among(book, hits[i].row, species));
        assert_near(hits[i].distance, vec3_distance(birds->positions[hits[i].row], center), 0);
        if (i == 0 || hits[i].distance != hits[i - 1].distance) {
            assert_int_equal(count_nearer(book, center, hits[i].distance, species), i);
        }
    }
}

static void check_spheres(ledger *book, uint32_t species) {
    const aviary *birds = &book->birds;
    bw_vec3 center = random_in_cube(&book->seed, random_below(&book->seed, 8) ? 21 : 300);
    float radius = random_between(&book->seed, 0.5f, random_below(&book->seed, 8) ? 6 : 80);
    uint32_t capacity = random_below(&book->seed, MOST_HITS);
    bw_boid_hit hits[MOST_HITS];
    uint32_t count = bw_flock_find_in_sphere(birds->world, birds->flock, center, radius, species,
                                             hits, capacity);
    assert_int_equal(count, count_nearer(book, center, radius, species));
    assert_nearest_first(book, center, species, hits, min_u32(count, capacity));
    count = bw_flock_find_nearest(birds->world, birds->flock, center, species, hits, capacity);
    assert_int_equal(count, min_u32(capacity, count_nearer(book, center, INFINITY, species)));
    assert_nearest_first(book, center, species, hits, count);
}

// Returns whether the ray met a boid.
static bool check_ray(ledger *book, uint32_t species) {
    const aviary *birds = &book->birds;
    bw_vec3 start = random_in_cube(&book->seed, 22);
    bw_vec3 end = random_in_cube(&book->seed, 22);
    float radius = 0.4f * (float)random_below(&book->seed, 3);
    bw_vec3 direction = vec3_unit(vec3_sub(end, start));
    double first = INFINITY;
    for (uint32_t row = 0; row < book->count; row++) {
        bw_vec3 offset = vec3_sub(birds->positions[row], start);
        double size = radius + (is_among(book, row, 1 << 1) ? 0.6 : 0.15);
        double along = vec3_dot(offset, direction);
        double half_chord = sqrt(size * size - pow(vec3_length(vec3_cross(offset, direction)), 2));
        if (is_among(book, row, species) && along + half_chord >= 0 &&
            along - half_chord <= vec3_distance(start, end)) {
            first = fmin(first, fmax(along - half_chord, 0));
        }
    }
    bw_boid_hit hit;
    assert_ok(bw_flock_cast_ray(birds->world, birds->flock, start, end, radius, species, &hit));
    assert_int_equal(hit.boid.id != 0, isfinite(first) != 0);
    if (hit.boid.id) {
        assert_near(hit.distance, first, 2e-3);
        assert_int_equal(bw_flock_row(birds->world, birds->flock, hit.boid), hit.row);
    }
    return hit.boid.id != 0;
}

TEST(queries_equal_brute_force_between_steps_after_changes_and_during_a_step) {
    ledger *book = ledger_create(2);
    uint32_t rays_that_hit = 0;
    for (uint32_t round = 0; round < 80; round++) {
        churn(book, round % 2 ? 1 : 20 * round + 1);
        bool during = round % 5 == 4;
        if (during) {
            assert_ok(bw_world_step_begin(book->birds.world, AVIARY_STEP));
        }
        for (int i = 0; i < 6; i++) {
            uint32_t species = i % 2 ? BW_ALL_SPECIES : random_below(&book->seed, 1 << SPECIES);
            check_spheres(book, species);
            rays_that_hit += check_ray(book, species);
        }
        if (during) {
            assert_ok(bw_world_step_end(book->birds.world));
        }
    }
    assert_between(rays_that_hit, 100, 400);
    ledger_destroy(book);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_columns_and_traits_stay_with_their_boids),
        cmocka_unit_test(queries_equal_brute_force_between_steps_after_changes_and_during_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
