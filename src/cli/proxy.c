// billow proxy: makes the coarse mesh that is simulated in place of a detailed garment.
#include "cli/commands.h"
#include "cli/sheet.h"
#include "cli/subject.h"
#include "cli/terminal.h"
#include "formats/file.h"

#include <billow/proxy.h>

static const cli_option options[] = {
    {.name = "--garment",
     .kind = CLI_TEXT,
     .value = "GARMENT",
     .help = "NODE, or NODE:MATERIAL,... for some of its primitives. Several make one proxy. By "
             "default it is every mesh of the file.",
     .repeats = true},
    {.name = "--vertices",
     .kind = CLI_INTEGER,
     .value = "N",
     .help = "The proxy's vertices. More than the garment has refines it.",
     .required = true,
     .minimum = BW_MIN_PROXY_VERTICES,
     .maximum = BW_MAX_PROXY_VERTICES},
    {.name = "-o",
     .alias = "--output",
     .kind = CLI_TEXT,
     .value = "OUT.obj|OUT.glb",
     .help = "The file to write.",
     .required = true},
    {0},
};

static bw_status choose_meshes(const cli_subject *subject, bool *chosen, bw_error *error) {
    const cli_arguments *arguments = subject->arguments;
    for (uint32_t i = 0; i < bw_model_mesh_count(subject->model); i++) {
        chosen[i] = !cli_has(arguments, "--garment");
    }
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && cli_text_at(arguments, "--garment", i); i++) {
        status = bw_model_find_garment(subject->model, cli_text_at(arguments, "--garment", i),
                                       chosen, NULL, error);
    }
    return status;
}

static bw_proxy *make_proxy(cli_subject *subject, bw_proxy_def *def, bw_error *error) {
    bool *chosen = bwi_new(&subject->arena, bool, bw_model_mesh_count(subject->model));
    bw_status status = chosen ? choose_meshes(subject, chosen, error) : bwi_fail_memory(error);
    cli_sheet garment = {0};
    if (status == BW_OK) {
        status = cli_sheet_gather(&garment, subject->model, chosen, &subject->arena, error);
    }
    def->vertex_count = garment.vertex_count;
    def->triangle_count = garment.triangle_count;
    def->positions.data = garment.positions ? &garment.positions->x : NULL;
    def->triangles = garment.triangles;
    def->budget = (uint32_t)cli_number(subject->arguments, "--vertices", 0);
    bw_proxy *proxy = status == BW_OK ? bw_proxy_create(def, NULL, error) : NULL;
    if (!proxy) {
        bwi_error_prefix(error, "%s", subject->name);
    }
    return proxy;
}

static bw_status write_proxy(const bw_proxy_info *proxy, const char *path, bw_error *error) {
    static const char *const names[] = {"proxy"};
    static const uint32_t parents[] = {BW_NONE};
    const bw_transform rest = bw_transform_identity();
    const bw_skeleton skeleton = {sizeof skeleton, 1, names, parents, &rest};
    const bw_mesh mesh = {.size = sizeof mesh,
                          .name = names[0],
                          .vertex_count = proxy->vertex_count,
                          .triangle_count = proxy->triangle_count,
                          .triangles = proxy->triangles,
                          .positions.data = &proxy->positions->x};
    bw_model *model = bw_model_create(&skeleton, NULL, error);
    bool built = model && bw_model_add_mesh(model, &mesh, error) == BW_OK;
    asset *result = built ? asset_from_model(model, NULL, error) : NULL;
    bw_status status = !result ? error->status
                       : file_has_extension(path, ".obj")
                           ? asset_write_obj(result, path, error)
                           : gltf_document_write(result->document, path, error);
    asset_destroy(result);
    bw_model_destroy(model);
    return status;
}

static bw_status save_proxy(cli_subject *subject, const char *path, bw_error *error) {
    bw_proxy_def def = bw_proxy_def_default();
    bw_proxy *proxy = make_proxy(subject, &def, error);
    const bw_proxy_info *info = bw_proxy_describe(proxy);
    bw_status status = proxy ? write_proxy(info, path, error) : error->status;
    if (proxy && status == BW_OK) {
        cli_line(
            stdout,
            "Wrote %s: %u vertices in place of %u, with %u triangles, %u piece%s and %u border%s.",
            path, info->vertex_count, def.vertex_count, info->triangle_count, info->piece_count,
            cli_plural(info->piece_count), info->border_count, cli_plural(info->border_count));
    }
    bw_proxy_destroy(proxy);
    return status;
}

static cli_exit run(const cli_arguments *arguments) {
    const char *path = cli_text(arguments, "-o");
    if (!file_has_extension(path, ".obj") && !file_has_extension(path, ".glb")) {
        return cli_misuse(arguments->command,
                          "the output's name must end in .obj or .glb, and is %s", path);
    }
    cli_subject subject;
    bw_error error;
    bw_status status = cli_subject_open(&subject, arguments, &error);
    if (status == BW_OK) {
        status = cli_subject_check_output(&subject, path, &error);
    }
    if (status == BW_OK) {
        status = save_proxy(&subject, path, &error);
    }
    cli_subject_close(&subject);
    return status == BW_OK ? CLI_SUCCESS : cli_fail(&error);
}

const cli_command cli_proxy_command = {
    .name = "proxy",
    .operand = "MESH",
    .summary = "Makes a coarse mesh to simulate in place of a detailed garment.",
    .example = "proxy dress.obj --vertices 256 -o dress_proxy.obj\n"
               "proxy knight.glb --garment Cape --vertices 300 -o cape_proxy.glb",
    .options = {options, cli_file_options},
    .run = run,
};
