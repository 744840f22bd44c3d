#include "client/native/trust.h"

#include <errno.h>
#include <libwebsockets.h>
#include <unistd.h>

bool trust_check_authorities(const char *path, failure_t *err)
{
    if (access(path, R_OK) != 0)
        return fail(err, "--ca: %s: %s", path, strerror(errno));
    X509_STORE *store = X509_STORE_new();
    bool loaded = X509_STORE_load_file(store, path) == 1;
    X509_STORE_free(store);
    return loaded || fail(err, "--ca: %s has no certificate in PEM form", path);
}

/* libwebsockets cuts a host at its first colon, so OpenSSL is given these directly. */
static bool is_ipv6(const link_t *link)
{
    return strchr(link->host, ':');
}

void trust_set_up(SSL_CTX *context, const link_t *link)
{
    X509_VERIFY_PARAM *rules = SSL_CTX_get0_param(context);
    /* As curl does: a certificate that is trusted need not be its chain's root. */
    X509_VERIFY_PARAM_set_flags(rules, X509_V_FLAG_PARTIAL_CHAIN);
    /* What is no address is checked as a name, and so matches nothing. */
    if (is_ipv6(link) && !X509_VERIFY_PARAM_set1_ip_asc(rules, link->host))
        X509_VERIFY_PARAM_set1_host(rules, link->host, 0);
}

int trust_flags(const link_t *link)
{
    if (!link->secure)
        return 0;
    return LCCSCF_USE_SSL | (is_ipv6(link) ? LCCSCF_SKIP_SERVER_CERT_HOSTNAME_CHECK : 0);
}

const char *trust_explain(const X509_STORE_CTX *verification)
{
    int problem = X509_STORE_CTX_get_error(verification);
    switch (problem) {
    case X509_V_ERR_CERT_HAS_EXPIRED:
        return "its certificate has expired, or this machine's clock is wrong";
    case X509_V_ERR_CERT_NOT_YET_VALID:
        return "its certificate is not valid yet, or this machine's clock is wrong";
    case X509_V_ERR_HOSTNAME_MISMATCH:
    case X509_V_ERR_IP_ADDRESS_MISMATCH:
        return "its certificate is for another host; use the name that it was issued for";
    case X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
    case X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN:
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT:
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
    case X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE:
        return "its certificate is from an unknown issuer; give the issuer's with --ca";
    default:
        return X509_verify_cert_error_string(problem);
    }
}
