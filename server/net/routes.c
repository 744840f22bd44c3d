#include "server/net/routes.h"

#include <stdio.h>
#include <strings.h>

#include "common/base/json_writer.h"
#include "common/base/memory.h"
#include "common/host/gzip.h"

/* The page's files, gzipped. */
extern const embedded_t embedded_page[];

/* At a relay: for word from a server that has just started, and for its answer to a command. */
#define ROOM_PATIENCE_S 1.0
#define COMMAND_PATIENCE_S 4.0
/* For a large report's turn. */
#define REPORT_PATIENCE_S 2.0

#define SAFETY_HEADERS                                                                    \
    "Content-Security-Policy: default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; " \
    "style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; "       \
    "form-action 'self'\r\n"                                                              \
    "Referrer-Policy: no-referrer\r\n"                                                    \
    "X-Content-Type-Options: nosniff\r\n"

static void add_header(response_t *response, const char *name, const char *value)
{
    const char *const pieces[] = {name, ": ", value, "\r\n"};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        buffer_append_text(&response->head, pieces[i]);
}

static void begin(response_t *response, const char *status, const char *type, const char *caching)
{
    buffer_append_text(&response->head, "HTTP/1.1 ");
    buffer_append_text(&response->head, status);
    buffer_append_text(&response->head, "\r\n");
    add_header(response, "Content-Type", type);
    add_header(response, "Cache-Control", caching);
}

static void begin_json(response_t *response, const char *status)
{
    begin(response, status, "application/json", "no-store");
}

static void refuse(response_t *response, const char *status, const char *why)
{
    begin_json(response, status);
    json_begin_object(&response->own_body, NULL);
    json_put_string(&response->own_body, "error", why);
    json_end_object(&response->own_body);
}

static void say_ok(response_t *response)
{
    begin_json(response, "200 OK");
    buffer_append_text(&response->own_body, "{\"ok\":true}");
}

static const char *media_type(const char *name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"}, {".js", "text/javascript"}, {".css", "text/css"},
        {".wasm", "application/wasm"},         {".webp", "image/webp"},
    };
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < COUNT_OF(types); i++) {
        if (strcmp(extension, types[i][0]) == 0)
            return types[i][1];
    }
    return "application/octet-stream";
}

static void send_gzipped(const request_t *request, const char *bytes, size_t size,
                         response_t *response)
{
    response->body = bytes;
    response->size = size;
    if (request->accepts_gzip)
        add_header(response, "Content-Encoding", "gzip");
    else
        response->expander = gzip_stream_create();
}

static void serve_page(const request_t *request, const embedded_t *file, response_t *response)
{
    char tag[40];
    snprintf(tag, sizeof tag, "W/\"%s\"", file->checksum);
    bool cached = strstr(request->if_none_match, tag + 2);
    begin(response, cached ? "304 Not Modified" : "200 OK", media_type(file->name),
          "private, no-cache");
    add_header(response, "ETag", tag);
    add_header(response, "Vary", "Accept-Encoding");
    response->not_modified = cached;
    if (!cached)
        send_gzipped(request, file->bytes, file->size, response);
}

/* Outside the room there is only a form for its code, which says when it has been given a wrong
 * one. */
static void serve_form(const request_t *request, bool wrong, response_t *response)
{
    const embedded_t *file = embedded_find(embedded_page, wrong ? "lost.html" : "join.html");
    begin(response, wrong ? "404 Not Found" : "200 OK", media_type(file->name), "no-store");
    /* It is served at any depth, so its links start from the root, which may have a prefix. */
    buffer_t page = {0};
    gzip_expand(file->bytes, file->size, SIZE_MAX, &page);
    const char *rest = page.data;
    for (const char *link; (link = strstr(rest, "=\"/")); rest = link + 2) {
        buffer_append(&response->own_body, rest, (size_t)(link + 2 - rest));
        buffer_append_text(&response->own_body, request->prefix);
    }
    buffer_append_text(&response->own_body, rest);
    buffer_free(&page);
}

static void serve_asset(const request_t *request, asset_t *asset, response_t *response)
{
    begin(response, "200 OK", media_type(asset->name), "private, max-age=31536000, immutable");
    response->asset = asset_retain(asset);
    if (asset->gzipped) {
        add_header(response, "Vary", "Accept-Encoding");
        send_gzipped(request, asset->bytes.data, asset->bytes.size, response);
    } else {
        response->body = asset->bytes.data;
        response->size = asset->bytes.size;
    }
}

static const char *offered_key(const request_t *request)
{
    static const char scheme[] = "Bearer ";
    bool bearing = strncasecmp(request->authorization, scheme, strlen(scheme)) == 0;
    return bearing ? request->authorization + strlen(scheme) : "";
}

static bool has_key(const room_t *room, const request_t *request)
{
    return pass_matches(room_pass(room)->key, offered_key(request));
}

answer_t route_find(const venue_t *venue, const char *path, room_t **room, const char **inside)
{
    path += *path == '/';
    *inside = path + strcspn(path, "/");
    return venue->find(venue->context, path, (size_t)(*inside - path), room);
}

static upload_t upload_at(const char *path)
{
    if (strcmp(path, "/api/model") == 0)
        return UPLOAD_MODEL;
    return strcmp(path, "/api/companion") == 0 ? UPLOAD_COMPANION : UPLOAD_NONE;
}

upload_t route_upload(const venue_t *venue, const request_t *request)
{
    room_t *room;
    const char *inside;
    bool allowed = strcmp(request->method, "POST") == 0 &&
                   route_find(venue, request->path, &room, &inside) == ANSWER_YES &&
                   has_key(room, request) && room_takes_models(room);
    return allowed ? upload_at(inside) : UPLOAD_NONE;
}

static void refuse_offline(response_t *response)
{
    refuse(response, "503 Service Unavailable",
           "the presenter's server is not connected to this relay");
    add_header(response, "Retry-After", "1");
}

/* It leaves the response empty while the answer is to wait, as do the functions below. */
static void run_command(room_t *room, request_t *request, bool upload, double now_s,
                        response_t *response)
{
    failure_t err;
    bool may_have_key = room_pass(room)->key[0] ? has_key(room, request) : offered_key(request)[0];
    answer_t answer = may_have_key ? ANSWER_NO : ANSWER_FORBIDDEN;
    request->post = (post_t){offered_key(request), request->body, request->post.ticket};
    if (upload)
        failure_set(&err, "a model can be shown only at a live scene's own server");
    else if (!request->body)
        failure_set(&err, "expected a Content-Length of at most %d bytes", PROTOCOL_MAX_MESSAGE);
    else if (may_have_key)
        answer = room_post(room, &request->post, now_s, &err);

    if (answer == ANSWER_FORBIDDEN) {
        refuse(response, "401 Unauthorized",
               "this needs the presenter's key, as \"Authorization: Bearer KEY\"");
        add_header(response, "WWW-Authenticate", "Bearer");
    } else if (answer == ANSWER_NO) {
        refuse(response, "400 Bad Request", err.message);
    } else if (answer == ANSWER_YES) {
        say_ok(response);
    } else if (now_s > request->begun_s + COMMAND_PATIENCE_S) {
        refuse(response, "504 Gateway Timeout",
               "the server did not answer, and may or may not have done it");
    }
}

/* The page's own links are relative, so they need the slash. */
static void add_slash(const room_t *room, const request_t *request, response_t *response)
{
    char location[PASS_CODE_LENGTH + 256];
    snprintf(location, sizeof location, "%s/%s%s", room_pass(room)->code,
             request->query[0] ? "?" : "", request->query);
    /* The query arrives decoded, and so could hold a line break. */
    location[strspn(location,
                    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/?&=:,._-")] =
        '\0';
    begin(response, "302 Found", "text/plain", "no-store");
    add_header(response, "Location", location);
}

/* Spares the page a round trip after its socket has named the scene. */
static void offer_scene(const room_t *room, response_t *response)
{
    char link[160];
    snprintf(link, sizeof link, "<assets/%s>; rel=preload; as=fetch; crossorigin",
             room_scene_name(room));
    add_header(response, "Link", link);
}

static void serve_state(room_t *room, const request_t *request, double now_s, response_t *response)
{
    if (room_report(room, has_key(room, request), now_s, &response->own_body)) {
        begin_json(response, "200 OK");
        return;
    }
    if (now_s < request->begun_s + REPORT_PATIENCE_S)
        return;
    refuse(response, "429 Too Many Requests",
           "this scene is too large to be asked for so often without the key");
    add_header(response, "Retry-After", "1");
}

static void get(room_t *room, const request_t *request, const char *name, double now_s,
                response_t *response)
{
    static const char assets[] = "assets/";
    const embedded_t *file = embedded_find(embedded_page, name);
    asset_t *asset = NULL;
    answer_t found = strncmp(name, assets, strlen(assets)) == 0
                         ? room_find_asset(room, name + strlen(assets), &asset, now_s)
                         : ANSWER_NO;
    if (file) {
        serve_page(request, file, response);
        if (strcmp(name, "index.html") == 0)
            offer_scene(room, response);
    } else if (asset) {
        serve_asset(request, asset, response);
    } else if (strcmp(name, "api/state") == 0) {
        serve_state(room, request, now_s, response);
    } else if (found != ANSWER_WAIT) {
        serve_form(request, true, response);
    }
}

/* The page still loads, says so, and waits. */
static void get_offline(const request_t *request, const char *name, response_t *response)
{
    const embedded_t *file = embedded_find(embedded_page, name);
    if (file && strcmp(name, "index.html") == 0) {
        begin(response, "503 Service Unavailable", media_type(name), "no-store");
        send_gzipped(request, file->bytes, file->size, response);
    } else if (file) {
        serve_page(request, file, response);
    } else {
        refuse_offline(response);
    }
}

static void serve_doorstep(const venue_t *venue, const request_t *request, response_t *response)
{
    static const char field[] = "code=";
    const char *code =
        strncmp(request->query, field, strlen(field)) == 0 ? request->query + strlen(field) : NULL;
    bool at_door = strcmp(request->path, "/") == 0;
    bool checking = strcmp(request->path, "/health") == 0;
    room_t *room = NULL;
    if (at_door && code)
        venue->find(venue->context, code, strlen(code), &room);

    if (checking && venue->is_healthy(venue->context))
        say_ok(response);
    else if (checking)
        refuse(response, "503 Service Unavailable", "not connected to NATS");
    else if (strcmp(request->path, "/join.css") == 0)
        serve_page(request, embedded_find(embedded_page, "join.css"), response);
    else if (room)
        add_slash(room, &(request_t){.query = ""}, response);
    else
        serve_form(request, !at_door || code, response);
}

static void choose(const venue_t *venue, request_t *request, double now_s, response_t *response)
{
    room_t *room;
    const char *inside;
    answer_t found = route_find(venue, request->path, &room, &inside);
    if (found == ANSWER_WAIT && now_s < request->begun_s + ROOM_PATIENCE_S)
        return;
    if (found == ANSWER_NO) {
        serve_doorstep(venue, request, response);
        return;
    }
    /* An upload comes this way only when it lacks the key, or the room takes none. */
    bool command = strcmp(inside, "/api/command") == 0 || upload_at(inside);
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    const char *name = inside[0] && inside[1] ? inside + 1 : "index.html";
    if (strcmp(method, command ? "POST" : "GET") != 0) {
        refuse(response, "405 Method Not Allowed", command ? "expected POST" : "expected GET");
        add_header(response, "Allow", command ? "POST" : "GET, HEAD");
    } else if (!inside[0] && room) {
        add_slash(room, request, response);
    } else if (found != ANSWER_YES) {
        get_offline(request, inside[0] ? name : "", response);
    } else if (command) {
        run_command(room, request, upload_at(inside), now_s, response);
    } else {
        get(room, request, name, now_s, response);
    }
}

static void complete(response_t *response)
{
    if (!response->body) {
        response->body = response->own_body.data;
        response->size = response->own_body.size;
    }
    char length[24];
    snprintf(length, sizeof length, "%zu",
             response->expander ? gzip_expanded_size(response->body, response->size)
                                : response->size);
    if (!response->not_modified)
        add_header(response, "Content-Length", length);
    buffer_append_text(&response->head, SAFETY_HEADERS);
}

bool route(const venue_t *venue, request_t *request, double now_s, response_t *response)
{
    *response = (response_t){0};
    choose(venue, request, now_s, response);
    if (response->head.size == 0)
        return false;
    complete(response);
    if (strcmp(request->method, "HEAD") == 0)
        response->size = 0;
    return true;
}

void route_uploaded(const show_t *show, const failure_t *problem, response_t *response)
{
    *response = (response_t){0};
    buffer_t *out = &response->own_body;
    if (problem) {
        refuse(response, "400 Bad Request", problem->message);
    } else {
        begin_json(response, "200 OK");
        json_begin_object(out, NULL);
        json_put_bool(out, "ok", true);
        if (show)
            show_write_warnings(show, out);
        json_end_object(out);
    }
    complete(response);
}

void response_end_head(response_t *response, bool last)
{
    if (last)
        add_header(response, "Connection", "close");
    buffer_append_text(&response->head, "\r\n");
}

void response_free(response_t *response)
{
    buffer_free(&response->head);
    buffer_free(&response->own_body);
    gzip_stream_destroy(response->expander);
    asset_release(response->asset);
    *response = (response_t){0};
}
