// Each is defined in the file of its family.
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_FAMILIES_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_FAMILIES_H_

#include <optional>
#include <string_view>

#include "cuseam/fake_driver/ptx/instructions/row.h"

namespace cuseam::ptx {

void AddApproximateRows(Rows& rows);
void AddAsyncCopyRows(Rows& rows);
void AddAtomicRows(Rows& rows);
void AddBarrierRows(Rows& rows);
void AddBitRows(Rows& rows);
void AddCarryRows(Rows& rows);
void AddComparisonRows(Rows& rows);
void AddControlRows(Rows& rows);
void AddConversionRows(Rows& rows);
void AddFloatRows(Rows& rows);
void AddHalfRows(Rows& rows);
void AddIntegerRows(Rows& rows);
void AddLoadAndStoreRows(Rows& rows);
void AddMatrixMoveRows(Rows& rows);
void AddMbarrierRows(Rows& rows);
void AddMmaRows(Rows& rows);
void AddMoveRows(Rows& rows);
void AddMultimemRows(Rows& rows);
void AddSurfaceRows(Rows& rows);
void AddTensorCopyRows(Rows& rows);
void AddTextureRows(Rows& rows);
void AddUnimplementedRows(Rows& rows);
void AddVideoRows(Rows& rows);
void AddWarpRows(Rows& rows);
void AddWgmmaRows(Rows& rows);

// A function that the driver provides, such as vprintf. It takes a call's operands.
struct SystemCall {
  std::size_t results;
  std::size_t parameters;
  Handler run;
};
std::optional<SystemCall> FindSystemCall(std::string_view name);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_FAMILIES_H_
