#include "server/import/pictures.h"

#include <libexif/exif-data.h>
#include <math.h>
#include <stb/stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>
#include <webp/encode.h>

#include "common/base/memory.h"
#include "server/import/parallel.h"

enum {
    MAX_SIDE = 2048,
    MAX_LIGHT_SIDE = 1024,
    MAX_SOURCE_SIDE = WEBP_MAX_DIMENSION + 1,
    MAX_MODEL_PIXELS = 64 << 20,  /* a third of a gigabyte on the GPU, with mipmaps */
    MAX_LOSSLESS_BYTES = 1 << 20, /* past this a picture is a photograph, whatever its format */
};

static size_t pixel_count(const picture_t *picture)
{
    return (size_t)picture->width * (size_t)picture->height;
}

/* A scaled copy, no more than `side` either way. Colours are weighted by their opacity. */
static picture_t shrink(const picture_t *picture, int side)
{
    double scale = fmin(1, side / fmax(picture->width, picture->height));
    picture_t small = {NULL, (int)fmax(1, round(picture->width * scale)),
                       (int)fmax(1, round(picture->height * scale)), picture->lossy};
    small.pixels = memory_alloc(pixel_count(&small), 4);

    /* Seen as ARGB words, our pixels have red and blue exchanged, which scaling does not mind. */
    WebPPicture work = {.use_argb = 1, .width = picture->width, .height = picture->height};
    if (!WebPPictureAlloc(&work))
        abort();
    memcpy(work.argb, picture->pixels, pixel_count(picture) * 4);
    if (scale < 1 && !WebPPictureRescale(&work, small.width, small.height))
        abort();
    memcpy(small.pixels, work.argb, pixel_count(&small) * 4);
    WebPPictureFree(&work);
    return small;
}

bool picture_decode(const buffer_t *file, picture_t *picture, failure_t *err)
{
    const uint8_t *bytes = (const uint8_t *)buffer_text(file);
    int size = (int)file->size;
    int width = 0;
    int height = 0;
    bool webp = WebPGetInfo(bytes, file->size, &width, &height);
    if (!webp && !stbi_info_from_memory(bytes, size, &width, &height, NULL))
        return fail(err,
                    size ? "it is not a PNG, JPEG, WebP, TGA, BMP or GIF picture" : "it is empty");
    if (width > MAX_SOURCE_SIDE || height > MAX_SOURCE_SIDE)
        return fail(err, "it has %dx%d pixels, and the limit is %d a side", width, height,
                    MAX_SOURCE_SIDE);

    void *pixels = webp ? WebPDecodeRGBA(bytes, file->size, &width, &height)
                        : stbi_load_from_memory(bytes, size, &width, &height, NULL, 4);
    bool jpeg = bytes[0] == 0xff;
    /* The decoder would fill in the rest of a JPEG that is cut short. */
    if (!pixels ||
        (jpeg && !memmem(bytes + size / 2, file->size - file->size / 2, "\xff\xd9", 2))) {
        free(pixels);
        return fail(err, "the picture is damaged or cut short");
    }
    *picture = (picture_t){pixels, width, height, jpeg};
    if (width > MAX_SIDE || height > MAX_SIDE) {
        *picture = shrink(picture, MAX_SIDE);
        free(pixels);
    }
    return true;
}

static int exif_orientation(const buffer_t *file)
{
    ExifData *exif = exif_data_new_from_data((const uint8_t *)file->data, (unsigned)file->size);
    ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    int orientation =
        entry && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(exif)) : 1;
    exif_data_unref(exif);
    return orientation;
}

void picture_turn_upright(picture_t *picture, const buffer_t *file)
{
    int orientation = exif_orientation(file);
    if (orientation < 2 || orientation > 8)
        return;
    bool transposed = orientation >= 5;
    bool flip_x = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
    bool flip_y = orientation == 3 || orientation == 4 || orientation >= 7;

    picture_t upright = {memory_alloc(pixel_count(picture), 4),
                         transposed ? picture->height : picture->width,
                         transposed ? picture->width : picture->height, picture->lossy};
    for (int y = 0; y < upright.height; y++) {
        for (int x = 0; x < upright.width; x++) {
            int across = flip_x ? upright.width - 1 - x : x;
            int down = flip_y ? upright.height - 1 - y : y;
            int from = transposed ? across * picture->width + down : down * picture->width + across;
            memcpy(upright.pixels[y * upright.width + x], picture->pixels[from], 4);
        }
    }
    free(picture->pixels);
    *picture = upright;
}

bool picture_has_transparency(const picture_t *picture)
{
    for (size_t i = 0; i < pixel_count(picture); i++) {
        if (picture->pixels[i][3] < 255)
            return true;
    }
    return false;
}

void picture_make_opaque(picture_t *picture)
{
    for (size_t i = 0; i < pixel_count(picture); i++)
        picture->pixels[i][3] = 255;
}

bool picture_is_normal_map(const picture_t *picture)
{
    double blueness = 0;
    for (size_t i = 0; i < pixel_count(picture); i++)
        blueness += picture->pixels[i][2] - picture->pixels[i][0];
    return blueness > 50.0 * (double)pixel_count(picture);
}

static int append_output(const uint8_t *bytes, size_t size, const WebPPicture *picture)
{
    buffer_append(picture->custom_ptr, bytes, size);
    return true;
}

/* A quality of 100 is lossless. */
static void encode(const picture_t *picture, int side, float quality, buffer_t *out)
{
    picture_t small = shrink(picture, side);
    WebPConfig config;
    WebPPicture work = {.use_argb = 1,
                        .width = small.width,
                        .height = small.height,
                        .writer = append_output,
                        .custom_ptr = out};
    bool ready = WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, quality) &&
                 (quality < 100 || WebPConfigLosslessPreset(&config, 1));
    config.method = quality < 100 ? 2 : config.method;
    config.exact = true;
    buffer_truncate(out, 0);
    if (!ready || !WebPPictureImportRGBA(&work, *small.pixels, 4 * small.width) ||
        !WebPEncode(&config, &work))
        abort(); /* out of memory */
    WebPPictureFree(&work);
    free(small.pixels);
}

typedef struct {
    const picture_t *pictures;
    baked_t *out;
    int side;
    size_t small_enough; /* for the full version to serve as the light one */
} baking_t;

/* Drawings have long runs of one colour. They must stay crisp, and cost little kept exact. */
static bool is_drawing(const picture_t *picture)
{
    size_t repeats = 0;
    for (size_t i = 1; i < pixel_count(picture); i++)
        repeats += memcmp(picture->pixels[i], picture->pixels[i - 1], 4) == 0;
    return !picture->lossy &&
           (repeats > pixel_count(picture) / 2 || pixel_count(picture) <= 1 << 16);
}

static void bake_full(void *context, size_t index)
{
    const baking_t *baking = context;
    const picture_t *picture = &baking->pictures[index];
    buffer_t *full = &baking->out[index].full;
    if (is_drawing(picture))
        encode(picture, baking->side, 100, full);
    if (full->size == 0 || full->size > MAX_LOSSLESS_BYTES)
        encode(picture, baking->side, 90, full);
}

static void bake_light(void *context, size_t index)
{
    const baking_t *baking = context;
    baked_t *baked = &baking->out[index];
    if (baked->full.size > baking->small_enough)
        encode(&baking->pictures[index], baking->side, 75, &baked->light);
    if (baked->light.size >= baked->full.size)
        buffer_truncate(&baked->light, 0);
}

static size_t light_size(const baked_t *baked, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += baked[i].light.size ? baked[i].light.size : baked[i].full.size;
    return size;
}

size_t pictures_bake(const picture_t *pictures, size_t count, size_t light_budget, baked_t *out)
{
    baking_t baking = {pictures, out, MAX_SIDE, count ? light_budget / count / 2 : 0};
    for (;; baking.side /= 2) {
        double pixels = 0;
        for (size_t i = 0; i < count; i++)
            pixels += fmin((double)pixel_count(&pictures[i]), (double)baking.side * baking.side);
        if (pixels <= MAX_MODEL_PIXELS)
            break;
    }
    parallel_for(count, bake_full, &baking);

    /* A first guess at the side, from about a bit and a half to a pixel. */
    baking.side = (int)fmin(MAX_LIGHT_SIDE, 4 + sqrt(12.0 * (double)baking.small_enough));
    for (; light_size(out, count) > light_budget && baking.side >= 4;
         baking.side = baking.side * 2 / 3)
        parallel_for(count, bake_light, &baking);
    return light_size(out, count);
}

void baked_add_to_bundle(const baked_t *baked, buffer_t *bundle)
{
    bundle_add(bundle, BUNDLE_FULL, baked->full.data, baked->full.size);
    if (baked->light.size > 0)
        bundle_add(bundle, BUNDLE_LIGHT, baked->light.data, baked->light.size);
}
