#pragma once
#include <algorithm>
#include <helper_image.h>
#include <helper_timer.h>
#include <iostream>
#include <vector>
