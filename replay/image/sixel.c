#include "replay/image/sixel.h"

#include <math.h>

enum { REGISTERS = 1024, BAND = 6, MAX_NUMBERS = 5, LARGEST_NUMBER = 1000000 };

/* A few bytes can paint a whole band again, so work is bounded by this many times the area. */
enum { MAX_OVERDRAW = 16 };

struct painter {
    uint32_t *pixels; /* NULL when only measuring */
    struct pixels size;
    int64_t x, y, painted;
    int64_t right, bottom;
    uint32_t registers[REGISTERS];
    int current;
};

static uint32_t from_percent(double red, double green, double blue)
{
    const double channels[] = {red, green, blue};
    uint32_t value = 0xff;
    for (size_t i = 0; i < COUNT_OF(channels); i++)
        value = value << 8 | (uint32_t)lround(fmin(channels[i], 100) * 255 / 100);
    return value;
}

/* DEC's hue begins at blue. */
static uint32_t from_hls(int hue, double lightness, double saturation)
{
    static const int peaks[] = {120, 240, 0};
    double reach = saturation / 100 * fmin(lightness, 100 - lightness);
    double channels[3];
    for (size_t i = 0; i < COUNT_OF(peaks); i++) {
        double distance = fabs(remainder(hue - peaks[i], 360));
        channels[i] = lightness + reach * fmax(-1, fmin(1, (90 - distance) / 30));
    }
    return from_percent(channels[0], channels[1], channels[2]);
}

static void load_vt340_colors(struct painter *painter)
{
    static const uint8_t percents[16][3] = {{0, 0, 0},    {20, 20, 80}, {80, 13, 13}, {20, 80, 20},
                                            {80, 20, 80}, {20, 80, 80}, {80, 80, 20}, {53, 53, 53},
                                            {26, 26, 26}, {33, 33, 60}, {60, 26, 26}, {33, 60, 33},
                                            {60, 33, 60}, {33, 60, 60}, {60, 60, 33}, {80, 80, 80}};
    for (size_t i = 0; i < REGISTERS; i++) {
        const uint8_t *mix = percents[i % COUNT_OF(percents)];
        painter->registers[i] = from_percent(mix[0], mix[1], mix[2]);
    }
}

static const char *read_numbers(const char *at, int numbers[MAX_NUMBERS])
{
    memset(numbers, 0, MAX_NUMBERS * sizeof *numbers);
    for (int index = 0; *at == ';' || *at == ' ' || (*at >= '0' && *at <= '9'); at++) {
        index += *at == ';' && index < MAX_NUMBERS;
        if (*at != ';' && *at != ' ' && index < MAX_NUMBERS)
            numbers[index] = MIN(numbers[index] * 10 + *at - '0', LARGEST_NUMBER);
    }
    return at;
}

static void choose_color(struct painter *painter, const int *numbers)
{
    enum { HLS = 1, RGB = 2 };
    painter->current = numbers[0] % REGISTERS;
    uint32_t *ink = &painter->registers[painter->current];
    if (numbers[1] == HLS)
        *ink = from_hls(numbers[2], MIN(numbers[3], 100), MIN(numbers[4], 100));
    else if (numbers[1] == RGB)
        *ink = from_percent(numbers[2], numbers[3], numbers[4]);
}

static void paint(struct painter *painter, unsigned bits, int count)
{
    for (int64_t y = painter->y; bits; bits >>= 1, y++) {
        if (!(bits & 1))
            continue;
        painter->painted += count;
        painter->right = MAX(painter->right, painter->x + count);
        painter->bottom = MAX(painter->bottom, y + 1);
        for (int i = 0; painter->pixels && i < count; i++)
            painter->pixels[y * painter->size.width + painter->x + i] =
                painter->registers[painter->current];
    }
    painter->x += count;
}

static void run(struct painter *painter, const char *at)
{
    int numbers[MAX_NUMBERS];
    for (int count = 1; *at;) {
        char command = *at++;
        if (command >= '?' && command <= '~')
            paint(painter, command - '?', count);
        else if (command == '$' || command == '-')
            painter->x = 0;
        else
            at = read_numbers(at, numbers);
        painter->y += command == '-' ? BAND : 0;
        count = command == '!' ? MAX(numbers[0], 1) : 1;
        if (command == '#')
            choose_color(painter, numbers);
        if (command == '"') {
            painter->right = MAX(painter->right, numbers[2]);
            painter->bottom = MAX(painter->bottom, numbers[3]);
        }
    }
}

unsigned sixel_measure(const char *data, struct pixels *size)
{
    struct painter painter = {0};
    run(&painter, data);
    if (!image_size_is_allowed(painter.right, painter.bottom))
        return IMAGE_OVERSIZED;
    *size = (struct pixels){(int)painter.right, (int)painter.bottom};
    int64_t affordable =
        MAX_OVERDRAW * painter.right * painter.bottom + BAND * (int64_t)strlen(data);
    return painter.painted > affordable ? IMAGE_DAMAGED : 0;
}

void sixel_draw(const char *data, struct pixels size, uint32_t *pixels)
{
    struct painter painter = {.size = size};
    painter.pixels = pixels;
    load_vt340_colors(&painter);
    run(&painter, data);
}
