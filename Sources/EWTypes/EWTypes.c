/* SwiftPM wants a source file in every C target; this one only declares types. */
#include "ewallet_types.h"
