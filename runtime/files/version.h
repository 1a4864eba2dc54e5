/* A file's version is a number that differs once the file has changed. A reload without a path compares
 * these.
 */
#ifndef RST_FILES_VERSION_H
#define RST_FILES_VERSION_H

#include <roost/jobs/disk.h>
#include <roost/m2/world.h>

/* What a version was made from, which is kept in its lowest bits. */
typedef enum rst_version_basis {
    RST_BY_ABSENCE,
    RST_BY_STATUS,
    RST_BY_ARCHIVE, /* the status of the archive that holds the file */
    RST_BY_CONTENT,
    RST_VERSION_BASES
} rst_version_basis;

#define RST_VERSION_UNKNOWN UINT64_C(0)
#define RST_VERSION_ABSENT ((uint64_t)RST_VERSION_BASES)

static inline rst_version_basis rst_basis_of(uint64_t version)
{
    return (rst_version_basis)(version % RST_VERSION_BASES);
}

/* An unknown version has only its basis, and counts as changed. */
static inline bool rst_version_is_known(uint64_t version)
{
    return version >= RST_VERSION_BASES;
}

/* Unknown for a file so new that another write might leave its status as it is. */
uint64_t rst_version_of_status(const rst_os_status *status, rst_version_basis basis);
/* Reads the whole file. */
roost_code rst_version_of_content(const rst_context *context, const rst_reader *file, uint64_t *version);

#endif
