// Makes a command's bytes safe as text in each format that we write.

#ifndef CUSEAM_TOOLS_CLI_MARKUP_H_
#define CUSEAM_TOOLS_CLI_MARKUP_H_

#include <cstddef>
#include <string>

namespace cuseam::cli {

// Bytes that are not UTF-8 become U+FFFD.
std::string ValidUtf8(const std::string& bytes);

// Valid UTF-8 with no control characters but tabs and line ends. The rest is spelled out as \x1b.
std::string Printable(const std::string& bytes);

// For XML and HTML, in text or in an attribute between double quotes.
std::string Xml(const std::string& bytes);

// For one line, or one cell of a table.
std::string Markdown(const std::string& bytes);

// At most that many bytes and an ellipsis, cut between characters.
std::string Abridged(const std::string& text, std::size_t longest);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_MARKUP_H_
