#include "os/threads.h"
#include "wide.h"

#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_UNC_PREFIX L"\\\\?\\UNC"
#define LENGTH(literal) (sizeof(literal) / sizeof *(literal)-1)

void rst_os_file_close(int descriptor)
{
    uv_fs_t request;
    uv_fs_close(NULL, &request, descriptor, NULL);
    uv_fs_req_cleanup(&request);
}

static bool to_utf8(const wchar_t *wide, char *text, int capacity)
{
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, text, capacity, NULL, NULL) > 0;
}

/* The arguments of main are in the process's code page, and hosts pass them on. */
static bool to_absolute(const char *path, wchar_t *full, DWORD capacity)
{
    wchar_t wide[RST_OS_MAX_PATH];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, RST_OS_MAX_PATH) &&
        !MultiByteToWideChar(CP_ACP, 0, path, -1, wide, RST_OS_MAX_PATH))
        return false;
    DWORD length = GetFullPathNameW(wide, capacity, full, NULL);
    return length > 0 && length < capacity;
}

const char *rst_os_full_path(const char *path, char buffer[RST_OS_MAX_PATH])
{
    wchar_t full[RST_OS_MAX_PATH];
    if (!to_absolute(path, full, RST_OS_MAX_PATH) || !to_utf8(full, buffer, RST_OS_MAX_PATH))
        return path;
    for (char *slash = buffer; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return buffer;
}

bool rst_os_wide_path(const char *path, wchar_t wide[RST_OS_MAX_PATH])
{
    wchar_t *full = wide + LENGTH(LONG_UNC_PREFIX);
    if (!to_absolute(path, full, RST_OS_MAX_PATH - LENGTH(LONG_UNC_PREFIX)))
        return false;
    const wchar_t *prefix = LONG_PREFIX;
    if (wcsncmp(full, LONG_PREFIX, 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0) {
        prefix = L"";
    } else if (full[0] == L'\\') { /* \\server\share */
        prefix = LONG_UNC_PREFIX;
        full++;
    }
    wmemmove(wide + wcslen(prefix), full, wcslen(full) + 1);
    wmemcpy(wide, prefix, wcslen(prefix));
    return true;
}

const char *rst_os_system_path(const char *path, char buffer[RST_OS_MAX_PATH])
{
    rst_os_start();
    wchar_t wide[RST_OS_MAX_PATH];
    return rst_os_wide_path(path, wide) && to_utf8(wide, buffer, RST_OS_MAX_PATH) ? buffer : path;
}

const char *rst_os_file_name(const char *path)
{
    const char *start = path[0] && path[1] == ':' ? path + 2 : path;
    const char *name = start + strlen(start);
    while (name > start && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

static rst_os_kind kind_of(const WIN32_FIND_DATAW *entry)
{
    return entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT ? RST_OS_LINK
           : entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY   ? RST_OS_FOLDER
                                                                  : RST_OS_FILE;
}

/* uv_fs_readdir would copy each name to the heap. A name that is not valid UTF-16 is left out. */
int rst_os_folder_visit(const char *path, bool (*visit)(void *user, const char *name, rst_os_kind kind),
                        void *user)
{
    wchar_t pattern[RST_OS_MAX_PATH + LENGTH(L"\\*")];
    if (!rst_os_wide_path(path, pattern))
        return UV_ENOENT;
    wcscat(pattern, pattern[wcslen(pattern) - 1] == L'\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(pattern, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL,
                                     FIND_FIRST_EX_LARGE_FETCH);
    if (search == INVALID_HANDLE_VALUE) {
        int failure = uv_translate_sys_error((int)GetLastError());
        /* Systems differ in how they refuse a file, and the top of an empty drive has not even ".". */
        rst_os_status status;
        if (rst_os_path_status(path, &status) != 0)
            return failure;
        return status.kind != RST_OS_FOLDER ? UV_ENOTDIR : failure == UV_ENOENT ? 0 : failure;
    }
    bool goes_on = true;
    do {
        char name[3 * MAX_PATH];
        if (to_utf8(entry.cFileName, name, sizeof name) && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            goes_on = visit(user, name, kind_of(&entry));
    } while (goes_on && FindNextFileW(search, &entry));
    DWORD cause = goes_on ? GetLastError() : ERROR_NO_MORE_FILES;
    FindClose(search);
    return cause == ERROR_NO_MORE_FILES ? 0 : uv_translate_sys_error((int)cause);
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && memcmp(text, word, length) == 0;
}

/* In any folder, with any extension, and with spaces before that. */
static bool names_device(const char *name)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    static const char *const raised_digits[] = {"\xC2\xB9", "\xC2\xB2", "\xC2\xB3"};
    size_t length = strcspn(name, "./");
    while (length && name[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++)
        if (is_word(name, length, devices[i]))
            return true;
    if (length < 4 || (!is_word(name, 3, "com") && !is_word(name, 3, "lpt")))
        return false;
    for (size_t i = 0; i < sizeof raised_digits / sizeof *raised_digits; i++)
        if (is_word(name + 3, length - 3, raised_digits[i]))
            return true;
    return length == 4 && name[3] >= '0' && name[3] <= '9';
}

const char *rst_os_game_path_fault(const char *path)
{
    if (strchr(path, ':'))
        return "on Windows, a colon names a stream and not a file";
    for (const char *name = path; *name;) {
        size_t length = strcspn(name, "/");
        if (names_device(name))
            return "on Windows, it names a device";
        if (strspn(name, ". ") == length)
            return "on Windows, a name of dots and spaces could leave the data root";
        name += length + (name[length] != '\0');
    }
    return NULL;
}
