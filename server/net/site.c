#include "server/net/site.h"

#include <errno.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

enum { MAX_HOST_BYTES = 200 };

/* It ends up in pages, headers and QR codes, so only what needs no escaping there is taken. */
static bool read_public_url(site_t *site, const char *url, failure_t *err)
{
    bool secure = strncasecmp(url, "https://", 8) == 0;
    const char *host = secure ? url + 8 : strncasecmp(url, "http://", 7) == 0 ? url + 7 : "";
    size_t host_length = strspn(host, LETTERS ".-_:[]");
    const char *path = host + host_length;
    size_t path_length = *path == '/' ? strspn(path, LETTERS "/.-_~") : 0;
    if (host_length == 0 || path[path_length] || strstr(path, "//") ||
        strlen(url) >= sizeof site->origin)
        return fail(err, "--public-url: expected an address such as https://example.edu/scenecast, "
                         "with no query and no user");
    path_length -= path_length > 0 && path[path_length - 1] == '/';

    /* As a browser writes an origin. */
    const char *usual_port = secure ? ":443" : ":80";
    if (host_length > strlen(usual_port) &&
        strncmp(path - strlen(usual_port), usual_port, strlen(usual_port)) == 0)
        host_length -= strlen(usual_port);
    snprintf(site->prefix, sizeof site->prefix, "%.*s", (int)path_length, path);
    snprintf(site->origin, sizeof site->origin, "%s://%.*s%.*s", secure ? "https" : "http",
             (int)host_length, host, (int)path_length, path);
    return true;
}

static bool covers(X509 *certificate, const char *host)
{
    char bare[MAX_HOST_BYTES];
    snprintf(bare, sizeof bare, "%.*s", (int)strcspn(host + (*host == '['), "]"),
             host + (*host == '['));
    return X509_check_ip_asc(certificate, bare, 0) == 1;
}

/* The first that names one host. It leaves `out` as it is if there is none. */
static void find_name(X509 *certificate, char out[MAX_HOST_BYTES])
{
    GENERAL_NAMES *names = X509_get_ext_d2i(certificate, NID_subject_alt_name, NULL, NULL);
    for (int i = sk_GENERAL_NAME_num(names) - 1; i >= 0; i--) {
        const GENERAL_NAME *name = sk_GENERAL_NAME_value(names, i);
        const char *text =
            name->type == GEN_DNS ? (const char *)ASN1_STRING_get0_data(name->d.dNSName) : "";
        if (text[0] && !text[strspn(text, LETTERS ".-_")])
            snprintf(out, MAX_HOST_BYTES, "%s", text);
    }
    GENERAL_NAMES_free(names);
}

static bool load_certificate(SSL_CTX *context, const site_t *site, failure_t *err)
{
    SSL_CTX_set_default_passwd_cb_userdata(context, ""); /* or it would ask at the terminal */
    if (access(site->cert, R_OK) != 0)
        return fail(err, "--cert: %s: %s", site->cert, strerror(errno));
    if (access(site->cert_key, R_OK) != 0)
        return fail(err, "--cert-key: %s: %s", site->cert_key, strerror(errno));
    if (SSL_CTX_use_certificate_chain_file(context, site->cert) != 1)
        return fail(err, "--cert: %s is not a certificate in PEM form", site->cert);
    if (SSL_CTX_use_PrivateKey_file(context, site->cert_key, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context) != 1)
        return fail(err,
                    "--cert-key: %s is not that certificate's key, in PEM form with no password",
                    site->cert_key);
    if (X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(context))) < 0)
        return fail(err, "--cert: %s has expired, so no browser would open the link", site->cert);
    return true;
}

/* libwebsockets would fail without saying why. Links must name a host that the certificate does. */
static bool check_certificate(const site_t *site, char hosts[2][MAX_HOST_BYTES], failure_t *err)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    bool sound = load_certificate(context, site, err);
    for (int i = 0; sound && i < 2; i++) {
        if (!covers(SSL_CTX_get0_certificate(context), hosts[i]))
            find_name(SSL_CTX_get0_certificate(context), hosts[i]);
    }
    SSL_CTX_free(context);
    return sound;
}

bool site_init(site_t *site, const listener_t *listener, const char *public_url, const char *cert,
               const char *cert_key, failure_t *err)
{
    *site = (site_t){cert, cert_key};
    char hosts[2][MAX_HOST_BYTES];
    snprintf(hosts[0], sizeof hosts[0], "%s", listener->public_host);
    snprintf(hosts[1], sizeof hosts[1], "%s", listener->local_host);
    if (cert && !check_certificate(site, hosts, err))
        return false;
    for (int i = 0; i < 2; i++)
        snprintf(i ? site->local_origin : site->origin, PASS_ORIGIN_BYTES, "%s://%s:%d",
                 cert ? "https" : "http", hosts[i], listener->port);
    return !public_url || read_public_url(site, public_url, err);
}

const char *site_strip(const site_t *site, const char *path)
{
    size_t length = strlen(site->prefix);
    if (strncmp(path, site->prefix, length) != 0 || (path[length] && path[length] != '/'))
        return path;
    return path[length] ? path + length : "/";
}

void site_write_url(const site_t *site, const char *path, const char *query, buffer_t *out)
{
    static const char plain[] = LETTERS "/&=:,._-~";
    path = site_strip(site, path);
    buffer_append_text(out, site->origin);
    buffer_append_text(out, "/");
    path += *path == '/';
    buffer_append(out, path, strspn(path, plain));
    buffer_append_text(out, strspn(query, plain) ? "?" : "");
    buffer_append(out, query, strspn(query, plain));
}

bool site_allows(const site_t *site, const char *origin, const char *host)
{
    const char *separator = strstr(origin, "://");
    size_t length = strlen(site->origin) - strlen(site->prefix);
    return (separator && strcasecmp(separator + 3, host) == 0) ||
           (strlen(origin) == length && strncasecmp(origin, site->origin, length) == 0);
}
