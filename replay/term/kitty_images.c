/* kitty's graphics protocol, for data that is sent directly. */
#include <stdlib.h>

#include "replay/image/payload.h"
#include "replay/term/state.h"

/* Each key is one letter, and has a number or a letter. */
struct kitty_command {
    int64_t of['z' + 1];
    const char *payload;
};

static void parse(struct kitty_command *command, const char *text)
{
    *command = (struct kitty_command){.of = {['a'] = 't', ['t'] = 'd', ['d'] = 'a', ['f'] = 32}};
    while (*text && *text != ';') {
        if (text[0] >= 'A' && text[0] <= 'z' && text[1] == '=') {
            int64_t number = strtoll(text + 2, NULL, 10);
            command->of[(int)text[0]] =
                is_among(text[0], "atdo") ? text[2] : MIN(MAX(number, INT32_MIN), UINT32_MAX);
        }
        text += strcspn(text, ",;");
        text += *text == ',';
    }
    command->payload = text + (*text == ';');
}

static int within(const struct kitty_command *command, char key, int max)
{
    return (int)MIN(MAX(command->of[(int)key], 0), max);
}

static void reply(struct term *term, const struct kitty_command *command, const char *failure)
{
    if (!term->offers_images || !command->of['i'] || command->of['q'] > (failure != NULL))
        return;
    state_reply(term, "\033_Gi=%u", (uint32_t)command->of['i']);
    for (const char *key = "Ip"; *key; key++)
        if (command->of[(int)*key])
            state_reply(term, ",%c=%u", *key, (uint32_t)command->of[(int)*key]);
    state_reply(term, ";%s\033\\", failure ? failure : "OK");
}

static unsigned read_pixels(const struct kitty_command *command, struct image *image)
{
    int64_t width = within(command, 's', INT32_MAX);
    int64_t height = within(command, 'v', INT32_MAX);
    if (!image_size_is_allowed(width, height))
        return IMAGE_OVERSIZED;
    image->format = command->of['f'] == 24 ? IMAGE_RGB : IMAGE_RGBA;
    image->size = (struct pixels){(int)width, (int)height};
    image->is_deflated = command->of['o'] == 'z';
    int64_t needed = width * height * command->of['f'] / 8;
    return needed > 0 && (image->is_deflated || (int64_t)image->data.length >= needed)
               ? 0
               : IMAGE_DAMAGED;
}

static unsigned read_image(const struct kitty_command *command, struct image *image)
{
    if (command->of['t'] != 'd')
        return IMAGE_ELSEWHERE;
    unsigned fault = payload_decode(command->payload, &image->data);
    if (fault || command->of['f'] == 24 || command->of['f'] == 32)
        return fault ? fault : read_pixels(command, image);
    if (command->of['o'] == 'z') {
        struct buf deflated = image->data;
        image->data = (struct buf){0};
        fault = payload_inflate(&deflated, MAX_IMAGE_BYTES, &image->data);
        buf_free(&deflated);
    }
    return fault ? fault : payload_identify(image);
}

/* By its id, or the newest with its number. */
static struct image *find_image(const struct term *term, int64_t id, int64_t number)
{
    for (size_t i = term->image_store.image_count; i-- > 0;) {
        struct image *image = &term->image_store.images[i];
        if (id ? image->id == id : number && image->number == number)
            return image;
    }
    return NULL;
}

/* With an id of 0, all of the image's. Tells if there was one. */
static bool mark_placements(struct term *term, const struct image *image, int64_t id)
{
    bool any = false;
    for (size_t i = 0; i < term->image_store.placement_count; i++) {
        struct placement *placement = &term->image_store.placements[i];
        if (placement->image == image->serial && (!id || placement->id == id))
            any = placement->is_gone = true;
    }
    return any;
}

static int in_proportion(int64_t length, int64_t to, int64_t from)
{
    return (int)MIN(MAX((length * to + from / 2) / from, 1), INT32_MAX / 2);
}

/* In a grid of cells, it keeps its proportions and lies in the middle. */
static void put_virtually(struct term *term, struct placement placement, struct pixels size)
{
    struct rect *box = &placement.geometry.box;
    struct pixels room = {box->right, box->bottom};
    struct pixels fitted = {MIN(room.width, in_proportion(size.width, room.height, size.height)),
                            MIN(room.height, in_proportion(size.height, room.width, size.width))};
    struct point at = {(room.width - fitted.width) / 2, (room.height - fitted.height) / 2};
    *box = (struct rect){at.x, at.y, at.x + fitted.width, at.y + fitted.height};
    placement.geometry.cell = term->traits.cell;
    placement.char_id = ++term->char_count;
    placement.is_virtual = true;
    image_store_add_placement(&term->image_store, placement);
    placing_collect(term);
}

static void put(struct term *term, const struct kitty_command *command, const struct image *image)
{
    struct pixels cell = term->traits.cell;
    struct point corner = {within(command, 'x', image->size.width - 1),
                           within(command, 'y', image->size.height - 1)};
    struct pixels rest = {image->size.width - corner.x, image->size.height - corner.y};
    struct pixels part = {command->of['w'] > 0 ? within(command, 'w', rest.width) : rest.width,
                          command->of['h'] > 0 ? within(command, 'h', rest.height) : rest.height};
    struct point offset = {within(command, 'X', cell.width - 1),
                           within(command, 'Y', cell.height - 1)};
    struct pixels box = {within(command, 'c', MAX_SCREEN_SIDE) * cell.width - offset.x,
                         within(command, 'r', MAX_SCREEN_SIDE) * cell.height - offset.y};
    if (box.width <= 0 && box.height <= 0)
        box = part;
    if (box.width <= 0)
        box.width = in_proportion(part.width, box.height, part.height);
    if (box.height <= 0)
        box.height = in_proportion(part.height, box.width, part.width);
    const struct placement placement = {
        .image = image->serial,
        .id = image->id ? (uint32_t)command->of['p'] : 0,
        .z = (int32_t)MIN(command->of['z'], INT32_MAX),
        .geometry = {{corner.x, corner.y, corner.x + part.width, corner.y + part.height},
                     .box = {offset.x, offset.y, offset.x + box.width, offset.y + box.height}}};
    if (placement.id && mark_placements(term, image, placement.id))
        placing_drop_gone(term);
    /* Naming it keeps the image, but the image store may still have had to let it go. */
    if (!image_store_image(&term->image_store, placement.image))
        return;
    if (command->of['P'])
        term->image_store.faults |= IMAGE_UNSUPPORTED;
    else if (command->of['U'])
        put_virtually(term, placement, part);
    else
        placing_show(term, placement,
                     command->of['C'] ? PLACED_WITHOUT_MOVING : PLACED_BEFORE_CURSOR);
}

static void transmit(struct term *term, struct kitty_command *command)
{
    struct image image = {.id = (uint32_t)command->of['i'], .number = (uint32_t)command->of['I']};
    unsigned fault = read_image(command, &image);
    bool is_query = command->of['a'] == 'q';
    if (image.number && !image.id)
        command->of['i'] = image.id = UINT32_MAX - term->image_store.last_serial;
    reply(term, command,
          fault == IMAGE_ELSEWHERE ? "EBADF:only an image that is sent directly is taken"
          : fault                  ? "EINVAL:the image is damaged or too large"
                                   : NULL);
    if (fault || is_query) {
        term->image_store.faults |= is_query ? 0 : fault;
        buf_free(&image.data);
        return;
    }
    struct image *replaced = find_image(term, image.id, 0);
    if (replaced) {
        mark_placements(term, replaced, 0);
        replaced->id = replaced->number = 0;
        placing_drop_gone(term);
    }
    uint32_t serial = image_store_add_image(&term->image_store, image);
    if (command->of['a'] == 'T')
        put(term, command, image_store_image(&term->image_store, serial));
    placing_collect(term);
}

static bool is_chosen(const struct kitty_command *command, char selector, struct point at,
                      const struct image_slice *slice, int y, int32_t z)
{
    bool has_x = at.x >= slice->from && at.x < slice->to;
    bool has_z = z == command->of['z'];
    bool has_y = y == at.y;
    switch (selector) {
    case 'x':
        return has_x;
    case 'y':
        return has_y;
    case 'z':
        return has_z;
    case 'c':
    case 'p':
        return has_x && has_y;
    case 'q':
        return has_x && has_y && has_z;
    default:
        return selector == 'a';
    }
}

static void mark_on_screen(struct term *term, const struct kitty_command *command, char selector)
{
    const struct grid *grid = term->screen.grid;
    struct point at = {within(command, 'x', MAX_PARAM) - 1, within(command, 'y', MAX_PARAM) - 1};
    at = selector == 'c' ? term->screen.cursor : at;
    for (int y = 0; y < grid->rows; y++) {
        for (size_t i = 0; i < row_slice_count(grid->screen[y]); i++) {
            const struct image_slice *slice = &grid->screen[y]->extras->slices[i];
            struct placement *placement =
                image_store_placement(&term->image_store, slice->placement);
            if (placement && !slice->is_cellular)
                placement->is_gone |= is_chosen(command, selector, at, slice, y, placement->z);
        }
    }
}

/* A capital letter also frees the images, which then last only while they still show. */
static void delete_chosen(struct term *term, const struct kitty_command *command)
{
    struct image_store *image_store = &term->image_store;
    char selector = (char)(command->of['d'] | ' ');
    bool frees = selector != command->of['d'];
    const struct image *named = find_image(term, selector == 'i' ? command->of['i'] : 0,
                                           selector == 'n' ? command->of['I'] : 0);
    for (size_t i = 0; i < image_store->image_count; i++) {
        struct image *image = &image_store->images[i];
        bool is_in_range = selector == 'r' && image->id && image->id >= command->of['x'] &&
                           image->id <= command->of['y'];
        if ((!named || image->serial != named->serial) && !is_in_range)
            continue;
        mark_placements(term, image, is_in_range ? 0 : command->of['p']);
        if (frees && (is_in_range || !command->of['p']))
            image->id = image->number = 0;
    }
    mark_on_screen(term, command, selector);
    for (size_t i = 0; frees && !named && i < image_store->placement_count; i++)
        if (image_store->placements[i].is_gone)
            image_store_image(image_store, image_store->placements[i].image)->id = 0;
    placing_drop_gone(term);
}

bool kitty_goes_on(const char *text)
{
    struct kitty_command command;
    parse(&command, text);
    return command.of['m'] == 1;
}

bool kitty_repeats_keys(const char *first, const char *later)
{
    struct kitty_command commands[2];
    parse(&commands[0], first);
    parse(&commands[1], later);
    for (const char *at = later; *at && *at != ';'; at++)
        if (at[1] == '=' && *at >= 'A' && *at <= 'z' && !is_among(*at, "mq") &&
            commands[0].of[(int)*at] != commands[1].of[(int)*at])
            return false;
    return true;
}

/* In chunks of the size that terminals take, and asking for no reply. */
static void tee_command(struct term *term, const struct kitty_command *command)
{
    enum { CHUNK = 4096 };
    const char *payload = is_among((char)command->of['a'], "tT") ? command->payload : "";
    buf_add_string(term->tee, "\033_G");
    for (const char *key = "ado"; *key; key++)
        if (command->of[(int)*key] >= 'A' && command->of[(int)*key] <= 'z')
            buf_printf(term->tee, "%c=%c,", *key, (char)command->of[(int)*key]);
    for (const char *key = "fiIpsvxywhXYcrCUz"; *key; key++)
        if (command->of[(int)*key])
            buf_printf(term->tee, "%c=%lld,", *key, (long long)command->of[(int)*key]);
    for (bool goes_on = true; goes_on;) {
        int length = (int)strnlen(payload, CHUNK);
        goes_on = payload[length] != '\0';
        buf_printf(term->tee, "q=2,m=%d;%.*s\033\\%s", goes_on, length, payload,
                   goes_on ? "\033_G" : "");
        payload += length;
    }
}

void kitty_handle(struct term *term, const char *text)
{
    struct kitty_command command;
    parse(&command, text);
    char action = (char)command.of['a'];
    const struct kitty_command as_sent = command;
    uint32_t serial = term->image_store.last_serial;
    if (is_among(action, "tTq")) {
        transmit(term, &command);
    } else if (action == 'd') {
        delete_chosen(term, &command);
    } else if (action == 'p') {
        const struct image *image = find_image(term, command.of['i'], command.of['I']);
        reply(term, &command, image ? NULL : "ENOENT:there is no such image");
        if (image)
            put(term, &command, image);
    }
    bool has_acted = action == 'd' || term->image_store.last_serial != serial;
    if (has_acted && !command.of['P'] && term->tee && term->audience.gets_images)
        tee_command(term, &as_sent);
}
