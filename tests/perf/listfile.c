#include "flags/listfile.h"
#include "worlds.h"

#include <criterion/criterion.h>

TestSuite(listfile, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

static const char *path_of(listfile *list, uint32_t id)
{
    static char path[64];
    return listfile_resolve(list, id, path, sizeof path) ? path : "none";
}

Test(listfile, every_spelling_resolves_alike)
{
    static const char *const spellings[] = {
        "7;world/a b.m2\n4000000000;world/b.blp\n",
        ("\xEF\xBB\xBF"
         "4000000000;world/b.blp\r\n\r\n7;old.m2\r\n 7 ; world/a b.m2"),
        "Exported list\nid,path\n\"7\",\"world/a b.m2\"\n4000000000,world/b.blp,\n,\n",
        "7\tworld/a b.m2\n# more\n8\t\n4000000000\tworld/b.blp\n",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        temp_dir_write_text(&scratch, "list.csv", spellings[i]);
        listfile *list = listfile_load(temp_dir_path(&scratch, "list.csv").text);
        cr_assert_not_null(list, "spelling %zu", i);
        cr_expect_str_eq(path_of(list, 7), "world/a b.m2");
        cr_expect_str_eq(path_of(list, 4000000000), "world/b.blp");
        cr_expect_str_eq(path_of(list, 6), "none");
        cr_expect_str_eq(path_of(list, 8), "none");
        char cramped[4];
        cr_expect_not(listfile_resolve(list, 7, cramped, sizeof cramped));
        listfile_free(list);
    }
    cr_expect_str_eq(path_of(NULL, 7), "none");
}

Test(listfile, faults_have_their_line)
{
    static const char *const cases[][2] = {
        {"1;a.m2\nb.m2\n", "list.csv: line 2: expected \"id;path\""},
        {"1;a.m2\n\n4294967296;b.m2\n", "line 3"},
        {"1.2E+06;a.m2\n", "line 1"},
        {"1,100;world/a.m2\n", "line 1"},
        {"n/a;world/a.m2\n2;world/b.m2\n", "line 1"},
        {"id;path\n", "no line has the form"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        temp_dir_write_text(&scratch, "list.csv", cases[i][0]);
        expect_refusal(command_run("storm", "--listfile", temp_dir_path(&scratch, "list.csv").text), 1,
                       cases[i][1]);
    }
}
