/* The format's hashes of names, and its cipher. The game encrypts little but the tables and the list of
 * files. */
#include "mpq.h"

#ifdef RST_MPQ

#define FIRST_MIX 0xEEEEEEEEU

void rst_mpq_numbers_init(rst_mpq_numbers *numbers)
{
    uint32_t seed = 0x00100001;
    for (size_t column = 0; column < 256; column++) {
        for (size_t row = 0; row < 5; row++) {
            uint32_t high = (seed * 125 + 3) % 0x2AAAAB;
            seed = (high * 125 + 3) % 0x2AAAAB;
            numbers->rows[row][column] = high << 16 | (seed & 0xFFFF);
        }
    }
}

uint32_t rst_mpq_hash(const rst_mpq_numbers *numbers, rst_mpq_hash_kind kind, const char *name)
{
    uint32_t hash = 0x7FED7FED;
    for (uint32_t mix = FIRST_MIX; *name; name++) {
        uint8_t letter = (uint8_t)(*name == '/' ? '\\' : rst_raised(*name));
        hash = numbers->rows[kind][letter] ^ (hash + mix);
        mix = mix * 33 + letter + hash + 3;
    }
    return hash;
}

rst_mpq_cipher rst_mpq_cipher_start(const rst_mpq_numbers *numbers, uint32_t key)
{
    return (rst_mpq_cipher){numbers, key, FIRST_MIX};
}

void rst_mpq_decrypt(rst_mpq_cipher *cipher, uint32_t *words, size_t count)
{
    uint32_t key = cipher->key;
    uint32_t mix = cipher->mix;
    for (size_t i = 0; i < count; i++) {
        mix += cipher->numbers->rows[4][key & 0xFF];
        words[i] ^= key + mix;
        key = ((~key << 21) + 0x11111111) | key >> 11;
        mix = mix * 33 + words[i] + 3;
    }
    cipher->key = key;
    cipher->mix = mix;
}

#endif
