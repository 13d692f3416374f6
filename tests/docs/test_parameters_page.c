// docs/parameters.md is the parameter tables, in words. With --write this program rewrites it.
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PAGE BILLOW_SOURCE_DIR "/docs/parameters.md"

static void print_row(FILE *page, const bw_parameter *row, bool shows_maps) {
    fprintf(page, "| `%s` | %g | ", row->name, row->default_value);
    if (row->type == BW_PARAMETER_BOOLEAN) {
        fputs("0 or 1", page);
    } else {
        fprintf(page, "%g to %g%s", row->minimum, row->maximum,
                row->type == BW_PARAMETER_INTEGER ? ", whole" : "");
    }
    fprintf(page, " | %s |", row->unit);
    if (shows_maps) {
        fputs(row->per_vertex ? " yes |" : " |", page);
    }
    fprintf(page, " %s |\n", row->help);
}

static void print_table(FILE *page, bw_parameter_table table) {
    bool shows_maps = table == BW_PARAMETERS_CLOTH;
    fprintf(page, "| Name | Default | Range | Unit |%s Meaning |\n|---|---|---|---|---|%s\n",
            shows_maps ? " Map |" : "", shows_maps ? "---|" : "");
    for (uint32_t i = 0; i < bw_parameter_count(table); i++) {
        print_row(page, bw_parameter_at(table, i), shows_maps);
    }
}

static void print_page(FILE *page) {
    fputs("# Parameters\n\n"
          "`make docs` writes this page from the tables in `src/base/parameters.c`. A program can\n"
          "walk the same tables with `bw_parameter_at`.\n\n"
          "## Cloth\n\n"
          "Set these under a garment's `parameters` in [a setup file](setup.md), or at any time\n"
          "with `bw_cloth_set`, where `bend_stiffness` is `BW_CLOTH_BEND_STIFFNESS`. Those marked\n"
          "under Map can [vary by vertex](setup.md#maps). An automatic setup chooses some values\n"
          "from the model, in place of these defaults.\n\n",
          page);
    print_table(page, BW_PARAMETERS_CLOTH);
    fputs("\n## World\n\n"
          "Set these with `bw_world_set`, where `step_rate` is `BW_WORLD_STEP_RATE`.\n\n",
          page);
    print_table(page, BW_PARAMETERS_WORLD);
    fputs("\n## Character\n\n"
          "Set these with `bw_character_set`, where `culled` is `BW_CHARACTER_CULLED`.\n\n",
          page);
    print_table(page, BW_PARAMETERS_CHARACTER);
    fputs("\n## Wind\n\n"
          "Set these with `bw_wind_set`, where `speed` is `BW_WIND_SPEED`.\n\n",
          page);
    print_table(page, BW_PARAMETERS_WIND);
    fputs("\n## Liquid\n\n"
          "Set these with `bw_liquid_set`, where `damping` is `BW_LIQUID_DAMPING`.\n\n",
          page);
    print_table(page, BW_PARAMETERS_LIQUID);
    fputs("\n## Material\n\n"
          "Set these with `bw_liquid_set_material`, where `density` is `BW_MATERIAL_DENSITY`. The\n"
          "defaults are water's; [Liquid](liquid.md#materials) lists the other materials.\n\n",
          page);
    print_table(page, BW_PARAMETERS_MATERIAL);
    fputs("\n## Flock\n\n"
          "Set these with `bw_flock_set`, where `planar` is `BW_FLOCK_PLANAR`.\n\n",
          page);
    print_table(page, BW_PARAMETERS_FLOCK);
    fputs("\n## Species\n\n"
          "Each species of a flock has its own. Set these with `bw_flock_set_species`, where\n"
          "`radius` is `BW_SPECIES_RADIUS`.\n\n",
          page);
    print_table(page, BW_PARAMETERS_SPECIES);
    fputs("\n## Trial\n\n"
          "A trial plays a model's clips, to check or bake them. Set these with `bw_trial_set`,\n"
          "where `speed` is `BW_TRIAL_SPEED`, or with the options of [the "
          "commands](commands.md).\n\n",
          page);
    print_table(page, BW_PARAMETERS_TRIAL);
}

TEST(the_parameters_page_is_current) {
    FILE *expected = tmpfile();
    FILE *actual = fopen(PAGE, "r");
    assert_non_null(expected);
    assert_non_null(actual);
    print_page(expected);
    rewind(expected);
    int line = 1;
    for (int wanted = 0; wanted != EOF; line += wanted == '\n') {
        wanted = fgetc(expected);
        if (fgetc(actual) != wanted) {
            fail_msg("docs/parameters.md is out of date at line %d; run `make docs`", line);
        }
    }
    fclose(expected);
    fclose(actual);
}

int main(int word_count, char **words) {
    if (word_count == 2 && strcmp(words[1], "--write") == 0) {
        FILE *page = fopen(PAGE, "w");
        if (!page) {
            perror(PAGE);
            return EXIT_FAILURE;
        }
        print_page(page);
        return fclose(page) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_parameters_page_is_current)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
