// A C++ library that a host loads beside Roost. Its blocks cross between its own code and libstdc++'s, as
// those of any such library do.
#include <sstream>
#include <string>
#include <vector>

extern "C" bool cxx_library_works()
{
    std::ostringstream stream;
    for (std::string &text : std::vector<std::string>(1000, std::string(100, 'x'))) {
        text.reserve(1000);
        stream << text;
    }
    return stream.str().size() == 100000;
}
