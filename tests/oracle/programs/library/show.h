// Prints a labelled range on one line.
#pragma once
#include <iostream>

template <class Range> void show(const char *label, const Range &range) {
    std::cout << label << ":";
    for (const auto &item : range) std::cout << " " << item;
    std::cout << "\n";
}
