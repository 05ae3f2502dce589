// Valid PTX that the executor does not run. A module with any of it loads, and the launch of a
// kernel that can reach it fails by name.

#include "cuseam/fake_driver/ptx/instructions/families.h"

namespace cuseam::ptx {

void AddUnimplementedRows(Rows& rows) {
  for (const char* pattern : {
           // The forms that no earlier row takes, such as those of texture references.
           "tex|tld4|txq|suld|sust|sured|suq|istypep *",
           "mma sp|sp::ordered_metadata *",
           "wgmma mma_async sp *",
           "mma sync aligned m8n8k4 $layout $layout f16|f32 f16 f16 f16|f32",
           "cp async bulk tensor im2col|im2col_no_offs *",
           "fma rn oob *",
           "vmad *",
           "brkpt",
           "tcgen05|clusterlaunchcontrol *",
       }) {
    rows.Add(pattern, "...", Unimplemented);
  }
}

}  // namespace cuseam::ptx
