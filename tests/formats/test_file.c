#include "formats/base64.h"
#include "formats/file.h"
#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t count_files(const char *path) {
    DIR *folder = opendir(path);
    size_t count = 0;
    while (folder && readdir(folder)) {
        count++;
    }
    assert_true(folder && closedir(folder) == 0);
    return count - 2;
}

TEST(a_write_that_fails_part_way_leaves_only_the_earlier_file) {
    assert_ok(file_make_folders(program_path("full/disk/"), NULL));
    const char *path = write_text("full/disk/out.glb", "earlier");
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max}), 0);
    bw_error error = {0};
    file_write(path, "much later", 10, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_error(&error, BW_ERROR_SYSTEM, "out.glb: cannot write");
    assert_ok(file_check_writable(path, NULL));
    assert_string_equal(program_read("full/disk/out.glb", NULL), "earlier");
    assert_int_equal(count_files(program_path("full/disk")), 1);
}

TEST(a_write_goes_through_a_link_and_keeps_permissions) {
    assert_int_equal(chmod(write_text("real.json", "old"), 0640), 0);
    assert_int_equal(symlink("real.json", program_path("link.json")), 0);
    assert_ok(file_write(program_path("link.json"), "new", 3, NULL));
    assert_string_equal(program_read("real.json", NULL), "new");
    struct stat facts;
    assert_int_equal(stat(program_path("real.json"), &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);
}

TEST(a_path_that_cannot_be_written_says_why) {
    bw_error error = {0};
    file_check_writable(program_path("absent/out.glb"), &error);
    assert_error(&error, BW_ERROR_MISSING, "its folder does not exist");
    assert_status(file_write(program_path("."), "", 0, NULL), BW_ERROR_SYSTEM);
    assert_status(file_write("", "", 0, NULL), BW_ERROR_MISSING);
    assert_status(file_make_folders(write_text("plain", ""), NULL), BW_ERROR_SYSTEM);
}

TEST(a_file_past_the_limit_takes_no_memory) {
    bwi_arena arena = {.allocator = bw_allocator_default()};
    byte_span bytes;
    assert_status(file_read(write_text("five", "12345"), 4, &arena, &bytes, NULL), BW_ERROR_LIMIT);
    assert_int_equal(arena.bytes, 0);
    assert_ok(file_read(program_path("five"), 5, &arena, &bytes, NULL));
    assert_string_equal((const char *)bytes.data, "12345");
    bwi_arena_free(&arena);
}

// From RFC 4648, section 10.
TEST(base_64_matches_its_test_vectors) {
    static const char *const encoded[] = {"",         "Zg==",     "Zm8=",    "Zm9v",
                                          "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    bwi_arena arena = {.allocator = bw_allocator_default()};
    for (size_t size = 0; size < 7; size++) {
        byte_buffer text = {.arena = &arena};
        byte_buffer bytes = {.arena = &arena};
        base64_encode((byte_span){(const uint8_t *)"foobar", size}, &text);
        assert_string_equal((char *)text.data, encoded[size]);
        assert_ok(base64_decode(bytes_span(&text), &bytes, NULL));
        assert_int_equal(bytes.size, size);
        assert_memory_equal(bytes.data, "foobar", size);
    }
    bwi_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_that_fails_part_way_leaves_only_the_earlier_file),
        cmocka_unit_test(a_write_goes_through_a_link_and_keeps_permissions),
        cmocka_unit_test(a_path_that_cannot_be_written_says_why),
        cmocka_unit_test(a_file_past_the_limit_takes_no_memory),
        cmocka_unit_test(base_64_matches_its_test_vectors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
