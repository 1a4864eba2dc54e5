#include <roost/scheduler/queue.h>

#include <criterion/criterion.h>

static rst_queue queue;
static rst_entry entries[5];

static void fill(const uint8_t levels[5])
{
    rst_queue_init(&queue);
    for (unsigned i = 0; i < 5; i++) {
        rst_queue_set_level(&entries[i], levels[i]);
        rst_queue_push(&queue, &entries[i]);
    }
}

/* Empties the queue, which must give the entries with these digits. */
static void expect_order(const char *digits)
{
    for (; *digits; digits++) {
        rst_entry *entry = rst_queue_next(&queue);
        cr_assert_eq(entry, &entries[*digits - '0'], "before \"%s\"", digits);
        rst_queue_park(entry);
    }
    cr_assert(!queue.count && !rst_queue_first(&queue) && !rst_queue_next(&queue));
}

Test(queue, goes_by_level_and_then_first_in_first_out)
{
    fill((uint8_t[]){255, 64, 0, 64, 63});
    expect_order("24130");
}

Test(queue, a_rotated_entry_goes_to_the_back_of_its_level)
{
    fill((uint8_t[]){7, 7, 7, 7, 8});
    rst_queue_push(&queue, &entries[0]);
    expect_order("12304");
}

Test(queue, a_parked_entry_has_no_turn_until_it_is_pushed_again)
{
    fill((uint8_t[]){7, 7, 7, 7, 7});
    rst_queue_park(&entries[1]);
    rst_queue_park(&entries[1]);
    rst_queue_set_level(&entries[1], 0);
    expect_order("0234");
    rst_queue_push(&queue, &entries[1]);
    expect_order("1");
}

Test(queue, only_a_new_level_moves_an_entry)
{
    fill((uint8_t[]){7, 7, 7, 7, 7});
    rst_queue_set_level(&entries[0], 7);
    rst_queue_set_level(&entries[3], 1);
    rst_queue_set_level(&entries[1], 200);
    expect_order("30241");
}

Test(queue, pushing_takes_an_entry_out_of_another_queue)
{
    static rst_queue other;
    rst_queue_init(&other);
    fill((uint8_t[]){1, 2, 3, 4, 5});
    rst_queue_push(&other, &entries[2]);
    cr_assert_eq(rst_queue_first(&other), &entries[2]);
    expect_order("0134");
}

Test(queue, an_urgent_entry_that_never_ends_starves_no_other)
{
    unsigned turns[5] = {0};
    fill((uint8_t[]){0, 60, 130, 130, 255});
    for (unsigned turn = 0; turn < 5000; turn++) {
        rst_entry *entry = rst_queue_next(&queue);
        turns[entry - entries]++;
        rst_queue_push(&queue, entry);
        rst_queue_count_turn(&queue);
    }
    cr_assert(turns[0] > 4900 && turns[1] && turns[2] && turns[3] && turns[4]);
}

/* Counts the turns that an entry gets. Whichever has one goes to the back of its level if `rotates`. */
static unsigned turns_of(const rst_entry *wanted, unsigned turns, bool rotates)
{
    unsigned count = 0;
    while (turns--) {
        rst_entry *entry = rst_queue_next(&queue);
        count += entry == wanted;
        if (entry && rotates)
            rst_queue_push(&queue, entry);
        rst_queue_count_turn(&queue);
    }
    return count;
}

Test(queue, an_old_entry_keeps_its_age_at_a_new_level_and_gets_at_most_one_turn_in_sixteen)
{
    fill((uint8_t[]){0, 0, 0, 0, 200});
    cr_assert_eq(turns_of(&entries[4], 4096, false), 0);
    rst_queue_set_level(&entries[4], 100);
    unsigned turns = turns_of(&entries[4], 1600, false);
    cr_assert(turns >= 25 && turns <= 100, "%u", turns);
}

Test(queue, an_entry_that_had_its_turn_is_young_again)
{
    fill((uint8_t[]){0, 0, 0, 0, 200});
    cr_assert_eq(turns_of(&entries[4], 8000, true), 1);
}

Test(queue, paused_levels_get_no_turn_however_old)
{
    fill((uint8_t[]){0, 1, 1, 1, 2});
    queue.paused_levels = 2;
    cr_assert_eq(turns_of(&entries[4], 5000, false), 5000);
    rst_queue_park(&entries[4]);
    cr_assert(!rst_queue_next(&queue) && rst_queue_first(&queue) == &entries[0]);
}

Test(queue, a_turn_can_be_counted_after_it_emptied_the_queue, .timeout = 120)
{
    rst_queue_init(&queue);
    cr_assert_eq(turns_of(NULL, 32, false), 32);
}
