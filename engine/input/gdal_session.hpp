#pragma once

#include <cpl_error.h>
#include <gdal.h>
#include <mutex>

namespace lockstep {

/// While it lives, GDAL has its drivers, keeps this thread's errors for CPLGetLastErrorMsg, and prints nothing.
struct GdalSession {
    GdalSession() {
        static std::once_flag registered;
        CPLPushErrorHandler(CPLQuietErrorHandler);
        std::call_once(registered, GDALAllRegister);
        CPLErrorReset();
    }

    ~GdalSession() { CPLPopErrorHandler(); }
    GdalSession(const GdalSession&) = delete;
    GdalSession& operator=(const GdalSession&) = delete;
};

} // namespace lockstep
