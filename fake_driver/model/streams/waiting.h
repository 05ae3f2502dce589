// Waiting for queued work, and what happens when it never ends.

#ifndef CUSEAM_FAKE_DRIVER_MODEL_STREAMS_WAITING_H_
#define CUSEAM_FAKE_DRIVER_MODEL_STREAMS_WAITING_H_

#include <string>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

// If something that the task depends on makes no progress for the machine's hang_after, this says
// what waits for what. Then, like a watchdog, it faults the contexts of that work, and fails.
void Await(Call& call, const TaskPtr& task);

// Gives a query's answer, after letting the work that it asks about run.
bool HasFinished(Call& call, const TaskPtr& task);

void ReportHang(Call& call, const std::string& reason);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_STREAMS_WAITING_H_
