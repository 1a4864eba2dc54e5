#include "screenshot.h"

#include <criterion/criterion.h>
#include <stb_image.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define VISIBLE_CHANGE 24 /* summed over the three channels */

viewer_run viewer_shell(const temp_dir *dir, const char *format, ...)
{
    char command[2048], line[2100];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "(%s) >output 2>&1", command);
    cr_assert_eq(chdir(dir->path), 0);
    setenv("VIEW", VIEWER_PROGRAM, 1);
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); /* Mesa leaks */
    int status = system(line);
    viewer_run run = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1};
    size_t size;
    char *output = test_read_file("output", &size);
    snprintf(run.output, sizeof run.output, "%s",
             size < sizeof run.output ? output : output + size - sizeof run.output + 1);
    free(output);
    return run;
}

picture read_screenshot(const char *file)
{
    int width, height, channels;
    stbi_uc *bytes = stbi_load(file, &width, &height, &channels, 3);
    cr_assert(bytes && width == WIDTH && height == HEIGHT);
    picture image;
    memcpy(&image, bytes, sizeof image);
    stbi_image_free(bytes);
    cr_assert_eq(remove(file), 0);
    return image;
}

picture last_screenshot(void)
{
    return read_screenshot("shot.png");
}

static viewer_run shoot(const temp_dir *dir, const char *format, va_list arguments)
{
    char flags[1024];
    vsnprintf(flags, sizeof flags, format, arguments);
    viewer_run run =
        viewer_shell(dir, "\"$VIEW\" --size %dx%d --screenshot shot.png --counts %s", WIDTH, HEIGHT, flags);
    cr_assert_eq(run.status, 0, "%s", run.output);
    return run;
}

picture viewer_screenshot(const temp_dir *dir, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    shoot(dir, format, arguments);
    va_end(arguments);
    return last_screenshot();
}

drawn viewer_counts(const temp_dir *dir, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    viewer_run run = shoot(dir, format, arguments);
    va_end(arguments);
    char *end = strstr(run.output, "drawn: ");
    cr_assert_not_null(end, "%s", run.output);
    unsigned numbers[4];
    for (size_t i = 0; i < 4; i++)
        numbers[i] = (unsigned)strtoul(end + strcspn(end, "0123456789"), &end, 10);
    return (drawn){numbers[0], numbers[1], numbers[2], numbers[3]};
}

/* From pale at the skyline to deep overhead. */
bool is_sky(pixel p)
{
    return p.b > 212 && p.b < 231 && p.g > p.r + 20 && p.b > p.g + 20 && p.r > 80;
}

static double share_of(int count, region area)
{
    return (double)count / ((area.right - area.left) * (area.bottom - area.top));
}

double share_where(const picture *image, region area, bool (*is_match)(pixel))
{
    int count = 0;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            count += is_match(image->at[y][x]);
    return share_of(count, area);
}

double share_flipped(const picture *before, const picture *after, region area, bool (*is_match)(pixel))
{
    int count = 0;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            count += is_match(before->at[y][x]) != is_match(after->at[y][x]);
    return share_of(count, area);
}

double share_changed(const picture *before, const picture *after, region area)
{
    int count = 0;
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            pixel a = before->at[y][x], b = after->at[y][x];
            count += abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b) > VISIBLE_CHANGE;
        }
    }
    return share_of(count, area);
}
