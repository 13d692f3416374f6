#include "formats/asset.h"
#include "formats/gltf_format.h"
#include "support/figurine.h"
#include "support/program.h"
#include "support/testing.h"

#include <string.h>

static void assert_vertex_count(const char *name, uint32_t count) {
    asset *file = asset_read(program_path(name), NULL, NULL);
    assert_non_null(file);
    assert_int_equal(bw_model_mesh_count(file->model), 1);
    assert_int_equal(bw_model_mesh(file->model, 0)->vertex_count, count);
    asset_destroy(file);
}

TEST(a_garments_proxy_is_written_as_obj_or_glb) {
    figurine_write((figurine_options){0}, program_path("hero.glb"));
    static const char *const names[] = {"cape.obj", "cape.GLB"};
    for (int i = 0; i < 2; i++) {
        program_run run = run_billow("proxy", "hero.glb", "--garment", "Cape", "--vertices", "90",
                                     "-o", names[i]);
        assert_int_equal(run.exit_code, 0);
        assert_contains(run.out, "90 vertices");
        assert_contains(run.out, "1 piece and 1 border");
        assert_vertex_count(names[i], 90);
    }
}

// The nodes stand with the leg kicked out, as an exporter leaves them in the frame that was
// showing.
TEST(a_proxy_is_of_the_bind_pose_however_the_nodes_stand) {
    gltf_document *document = figurine_document((figurine_options){0});
    const json_t *nodes = json_object_get(document->json, "nodes");
    bool kicked = false;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_t *node = json_array_get(nodes, i);
        if (strcmp(gltf_text(node, "name", ""), "Leg") == 0) {
            kicked =
                json_object_set_new(node, "rotation", json_pack("[ffff]", -0.6, 0., 0., 0.8)) == 0;
        }
    }
    assert_true(kicked);
    assert_ok(gltf_document_write(document, program_path("kick.glb"), NULL));
    gltf_document_destroy(document);
    program_run run = run_billow("proxy", "kick.glb", "--garment", "Skirt:Apron", "--vertices",
                                 "30", "-o", "apron.obj");
    assert_int_equal(run.exit_code, 0);
    asset *file = asset_read(program_path("apron.obj"), NULL, NULL);
    const bw_mesh *proxy = bw_model_mesh(file->model, 0);
    for (size_t i = 0; i < proxy->vertex_count; i++) {
        assert_near(proxy->positions.data[3 * i + 2], 0.2, 1e-4);
    }
    asset_destroy(file);
}

static void assert_fails(program_run run, int exit_code, const char *part) {
    assert_int_equal(run.exit_code, exit_code);
    assert_contains(run.err, part);
    assert_null(program_read("out.obj", NULL));
}

TEST(mistakes_are_named_and_write_nothing) {
    const char line[] = "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n";
    program_write("line.obj", line, strlen(line));
    figurine_write((figurine_options){0}, program_path("hero.glb"));
    assert_fails(run_billow("proxy", "line.obj", "--vertices", "64", "-o", "out.obj"), 1,
                 "no area");
    assert_fails(run_billow("proxy", "line.obj", "--vertices", "64", "-o", "line.obj"), 1,
                 "line.obj");
    assert_string_equal(program_read("line.obj", NULL), line);
    assert_fails(
        run_billow("proxy", "hero.glb", "--garment", "Cpe", "--vertices", "64", "-o", "out.obj"), 1,
        "\"Cape\"");
    assert_fails(run_billow("proxy", "hero.glb", "--vertices", "3", "-o", "out.obj"), 2, "16");
    assert_fails(run_billow("proxy", "hero.glb", "--vertices", "64", "-o", "out.fbx"), 2,
                 ".obj or .glb");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_garments_proxy_is_written_as_obj_or_glb),
        cmocka_unit_test(a_proxy_is_of_the_bind_pose_however_the_nodes_stand),
        cmocka_unit_test(mistakes_are_named_and_write_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
