#include "server/files/deed.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

enum {
    PUBLIC_BYTES = 32,
    SIGNATURE_BYTES = 64,
    /* A code has 40 bits, so finding another key for one takes 2^53 hashes. */
    HASH_ROUNDS = 4096,
};

typedef struct {
    unsigned char public_key[PUBLIC_BYTES], signature[SIGNATURE_BYTES];
} deed_t;

static EVP_PKEY *signing_key(const char *key, unsigned char public_key[PUBLIC_BYTES])
{
    unsigned char seed[SHA256_DIGEST_LENGTH];
    SHA256((const unsigned char *)key, strlen(key), seed);
    EVP_PKEY *pair = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, seed, sizeof seed);
    if (!pair || EVP_PKEY_get_raw_public_key(pair, public_key, &(size_t){PUBLIC_BYTES}) != 1)
        abort(); /* out of memory */
    return pair;
}

static void code_of(const unsigned char public_key[PUBLIC_BYTES], char code[PASS_CODE_LENGTH + 1])
{
    static const unsigned char salt[] = "scenecast room code";
    unsigned char hash[sizeof(uint64_t)];
    uint64_t digits;
    PKCS5_PBKDF2_HMAC((const char *)public_key, PUBLIC_BYTES, salt, sizeof salt - 1, HASH_ROUNDS,
                      EVP_sha256(), sizeof hash, hash);
    memcpy(&digits, hash, sizeof digits);
    for (int i = 0; i < PASS_CODE_LENGTH; i++, digits /= strlen(PASS_CODE_LETTERS))
        code[i] = PASS_CODE_LETTERS[digits % strlen(PASS_CODE_LETTERS)];
    code[PASS_CODE_LENGTH] = '\0';
}

void deed_derive_code(const char *key, char code[PASS_CODE_LENGTH + 1])
{
    unsigned char public_key[PUBLIC_BYTES];
    EVP_PKEY_free(signing_key(key, public_key));
    code_of(public_key, code);
}

void deed_sign(const char *key, const char *space, char deed_text[DEED_TEXT])
{
    deed_t deed = {0};
    EVP_PKEY *pair = signing_key(key, deed.public_key);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_DigestSignInit(context, NULL, NULL, NULL, pair);
    EVP_DigestSign(context, deed.signature, &(size_t){SIGNATURE_BYTES},
                   (const unsigned char *)space, strlen(space));
    OPENSSL_buf2hexstr_ex(deed_text, DEED_TEXT, NULL, (const unsigned char *)&deed, sizeof deed,
                          '\0');
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(pair);
}

bool deed_is_good(const char *deed_text, const char *space, const char *code)
{
    deed_t deed;
    if (!deed_text || strlen(deed_text) != DEED_TEXT - 1 ||
        OPENSSL_hexstr2buf_ex((unsigned char *)&deed, sizeof deed, NULL, deed_text, '\0') != 1)
        return false;
    EVP_PKEY *key =
        EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, deed.public_key, PUBLIC_BYTES);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool genuine = key && EVP_DigestVerifyInit(context, NULL, NULL, NULL, key) == 1 &&
                   EVP_DigestVerify(context, deed.signature, SIGNATURE_BYTES,
                                    (const unsigned char *)space, strlen(space)) == 1;
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(key);

    char own_code[PASS_CODE_LENGTH + 1] = "";
    if (genuine)
        code_of(deed.public_key, own_code);
    return pass_matches(own_code, code);
}
