// libarchive's zip reader names bzip2, liblzma and OpenSSL, and the toolchain has the last two only
// as shared libraries. Wheels use none of them. Each function here gives its library's value for
// failure, which libarchive reports as an error of the entry that needed it.

#define FAILS_WITH(value, function) \
  long function(void) { return value; }

FAILS_WITH(-9, BZ2_bzDecompress)  // BZ_CONFIG_ERROR
FAILS_WITH(-9, BZ2_bzDecompressEnd)
FAILS_WITH(-9, BZ2_bzDecompressInit)

FAILS_WITH(8, lzma_alone_decoder)  // LZMA_OPTIONS_ERROR
FAILS_WITH(8, lzma_code)
FAILS_WITH(8, lzma_end)
FAILS_WITH(8, lzma_stream_decoder)

FAILS_WITH(0, EVP_CIPHER_CTX_free)
FAILS_WITH(0, EVP_CIPHER_CTX_new)
FAILS_WITH(0, EVP_EncryptInit_ex)
FAILS_WITH(0, EVP_EncryptUpdate)
FAILS_WITH(0, EVP_MAC_CTX_free)
FAILS_WITH(0, EVP_MAC_CTX_new)
FAILS_WITH(0, EVP_MAC_fetch)
FAILS_WITH(0, EVP_MAC_final)
FAILS_WITH(0, EVP_MAC_free)
FAILS_WITH(0, EVP_MAC_init)
FAILS_WITH(0, EVP_MAC_update)
FAILS_WITH(0, EVP_aes_128_ecb)
FAILS_WITH(0, EVP_aes_192_ecb)
FAILS_WITH(0, EVP_aes_256_ecb)
FAILS_WITH(0, OPENSSL_cleanse)
FAILS_WITH(0, PKCS5_PBKDF2_HMAC_SHA1)
