#include "formats/source/zip.h"

#include <minizip/unzip.h>
#include <stdlib.h>
#include <unistd.h>

#define DAMAGED "the zip is damaged or cut short"

struct zip {
    struct extent extent;
    uint64_t offset; /* its own, as several readers share the descriptor */
    unzFile archive;
    size_t next_member;
    bool in_member;
    char last_byte;
};

static void *open_file(void *user, const void *name, int mode)
{
    (void)name, (void)mode;
    return user;
}

static uLong read_file(void *user, void *stream, void *bytes, uLong size)
{
    (void)stream;
    struct zip *zip = user;
    if (zip->offset >= (uint64_t)zip->extent.length)
        return 0;
    ssize_t length = pread(zip->extent.fd, bytes, size, zip->extent.start + (off_t)zip->offset);
    zip->offset += MAX(length, 0);
    return MAX(length, 0);
}

static ZPOS64_T tell_file(void *user, void *stream)
{
    (void)stream;
    return ((struct zip *)user)->offset;
}

static long seek_file(void *user, void *stream, ZPOS64_T offset, int origin)
{
    (void)stream;
    struct zip *zip = user;
    zip->offset = offset + (origin == ZLIB_FILEFUNC_SEEK_END   ? (uint64_t)zip->extent.length
                            : origin == ZLIB_FILEFUNC_SEEK_CUR ? zip->offset
                                                               : 0);
    return 0;
}

static int succeed(void *user, void *stream)
{
    (void)user, (void)stream;
    return 0;
}

struct zip *zip_open(struct extent extent)
{
    struct zip *zip = mem_alloc(1, sizeof *zip);
    zlib_filefunc64_def functions = {open_file, read_file, NULL,    tell_file,
                                     seek_file, succeed,   succeed, zip};
    zip->extent = extent;
    zip->archive = unzOpen2_64("", &functions);
    return zip;
}

void zip_close(struct zip *zip)
{
    if (zip && zip->archive)
        unzClose(zip->archive);
    free(zip);
}

static const char *open_member(struct zip *zip, struct zip_member member)
{
    enum { ENCRYPTED = 1 };
    unz_file_info64 info;
    if (unzGoToFilePos64(zip->archive, &(unz64_file_pos){member.position, member.number}) ||
        unzGetCurrentFileInfo64(zip->archive, &info, NULL, 0, NULL, 0, NULL, 0))
        return DAMAGED;
    if (info.flag & ENCRYPTED)
        return "the zip has a password; unpack it first";
    if (info.compression_method != 0 && info.compression_method != Z_DEFLATED)
        return "the zip uses another compression than deflate; unpack it first";
    zip->last_byte = '\n';
    zip->in_member = unzOpenCurrentFile(zip->archive) == UNZ_OK;
    return zip->in_member ? NULL : DAMAGED;
}

bool zip_read(struct zip *zip, struct buf *out, const char **fault)
{
    if (!zip->in_member && (zip->next_member == zip->extent.member_count ||
                            (*fault = open_member(zip, zip->extent.members[zip->next_member++]))))
        return false;
    int length = unzReadCurrentFile(zip->archive, buf_reserve(out, READ_SIZE), READ_SIZE);
    if (length > 0) {
        out->length += length;
        zip->last_byte = out->data[out->length - 1];
        return true;
    }
    zip->in_member = false;
    if (zip->last_byte != '\n' && zip->next_member < zip->extent.member_count)
        buf_add_char(out, '\n');
    /* Closing compares the checksum. */
    if (unzCloseCurrentFile(zip->archive) != UNZ_OK || length < 0)
        *fault = DAMAGED;
    return !*fault;
}

const char *zip_list(struct zip *zip,
                     void (*visit)(void *user, const char *path, struct zip_member member),
                     void *user)
{
    int result = unzGoToFirstFile(zip->archive);
    for (int count = 0; result == UNZ_OK; result = unzGoToNextFile(zip->archive)) {
        char path[1024] = "";
        unz64_file_pos place;
        if (++count > MAX_ZIP_FILES)
            return "the zip is over the limit of 100,000 files";
        if (unzGetCurrentFileInfo64(zip->archive, NULL, path, sizeof path - 1, NULL, 0, NULL, 0) ||
            unzGetFilePos64(zip->archive, &place))
            return DAMAGED;
        visit(user, path, (struct zip_member){place.pos_in_zip_directory, place.num_of_file});
    }
    return result == UNZ_END_OF_LIST_OF_FILE ? NULL : DAMAGED;
}
