#ifndef CUSEAM_TOOLS_CLI_TABLE_H_
#define CUSEAM_TOOLS_CLI_TABLE_H_

#include <string>
#include <vector>

namespace cuseam::cli {

using Row = std::vector<std::string>;

// Left-aligned columns, two spaces apart, with no space at the end of a line.
std::string AlignColumns(const std::vector<Row>& rows);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_TABLE_H_
