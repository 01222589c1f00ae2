#include <lanelab/language.h>
