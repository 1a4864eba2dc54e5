/* The processor quotas of control groups, in version 1 and 2, where systemd and containers mount them. */
#include <roost/jobs/cores.h>

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_QUOTA UINT32_MAX

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The number at `index` in a file's first line, or 0. */
static long long read_number(const char *folder, const char *name, unsigned index)
{
    char line[64];
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    char *rest = fgets(line, sizeof line, file);
    (void)fclose(file);
    long long number = 0;
    for (unsigned i = 0; rest && i <= index; i++)
        number = strtoll(rest, &rest, 10);
    return number;
}

/* A group without a quota says "max" in version 2, and -1 in version 1. */
static uint32_t quota_of_group(const char *folder, bool is_v2)
{
    long long quota = read_number(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return NO_QUOTA;
    long long period = read_number(folder, is_v2 ? "cpu.max" : "cpu.cfs_period_us", is_v2);
    return period > 0 && quota / period < NO_QUOTA ? (uint32_t)((quota - 1) / period + 1) : NO_QUOTA;
}

static uint32_t tighter(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* A container may have its own group mounted at the top, and then the folders that lead to it are absent. */
static uint32_t quota_up_from(const char *root, const char *group, bool is_v2)
{
    char folder[PATH_MAX];
    int length = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s/", root, is_v2 ? "" : "/cpu", group);
    if (length >= PATH_MAX)
        return NO_QUOTA;
    char *below_mount = folder + length - 1 - strlen(group);
    uint32_t cores = NO_QUOTA;
    for (char *slash; (slash = strrchr(below_mount, '/'));) {
        *slash = '\0';
        cores = tighter(cores, quota_of_group(folder, is_v2));
    }
    return cores;
}

static bool lists_cpu(char *controllers)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

uint32_t rst_os_quota_in_cores(const char *root)
{
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return quota_up_from(root, "", true);
    uint32_t cores = NO_QUOTA;
    /* Each line is "ID:CONTROLLERS:GROUP", and that of version 2 has no controllers. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        bool is_v2 = group && !*controllers;
        if (is_v2 || (group && lists_cpu(controllers)))
            cores = tighter(cores, quota_up_from(root, group, is_v2));
    }
    (void)fclose(file);
    return cores;
}
