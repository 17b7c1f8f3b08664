// What a program prints is not always a table: a factor may stand above it, or rows may share a line or wrap.
// Read as one, it would give a wrong matrix, so these forms are refused by name.
#include <fmt/core.h>
#include <regex.h>

#include <array>

#include "io/table.hpp"

namespace kplab::io {
namespace {

struct Printout {
  /// POSIX's extended form, in which ^ starts a line, and neither . nor [^x] matches a line's end.
  const char* pattern;
  const char* what;
  const char* advice;
};

constexpr const char* in_matlab = "save it with dlmwrite('a.csv', full(A), 'precision', 17)";
constexpr const char* in_python = "save it with numpy.save('a.npy', a)";

constexpr std::array<Printout, 12> printouts{{
    {"^# name: .*\n# type: .*(sparse|diagonal|permutation|range|complex|cell|struct|string|.\n# ndims)",
     "Octave's own format", in_matlab},
    {R"(^(\w+ =)? *([0-9][-+.0-9e^]* *(\*|×) *$|Common scale factor))",
     "MATLAB's or Octave's printout, with a common factor", in_matlab},
    {"^ *(Columns [0-9]+ (through|and) |列 [0-9]+ 至 |[0-9]+ 至 [0-9]+ 列)",
     "MATLAB's or Octave's printout, a few columns at a time", in_matlab},
    {R"(^ *\([0-9]+, *[0-9]+\)([[:blank:]]|->)+[-+.0-9])", "the printout of a sparse matrix",
     "save it as Matrix Market, as scipy.io.mmwrite does"},
    {R"(^ *(\[[0-9]+,?\]( +[-+.0-9eNA]+)+ *$|\[,1\]))", "R's printout", "save it with write.csv(a, 'a.csv')"},
    {R"(^[^#%/]*(array|tensor|matrix)\(\[|^ *\[+ *[-+.0-9].*\.\.\.)", "Python's printout", in_python},
    {"^ *\\[\\s*\\[\\s*(\\[|[-+.0-9][^]]*\n *[-+.0-9])", "a nested list, in which a line is not a row",
     in_python},
    {R"(^ *\[(\[[^]]*|[^]]*[0-9.][ ,]+[-+.0-9][^]]*)\][ ,]*\[|^ *\{ *\{)",
     "a nested list, with several rows on a line", in_python},
    {"^([^#%/]*=)? *\\[+ *[-+.0-9][^]]*\\]? *; *[-+.0-9[].*(\\].*|; *)\n *([^[ ]|$)",
     "a MATLAB expression, with several rows on a line", in_matlab},
    {R"(^([^#%/]*=)? *\[\s*[-+.0-9e]+[ ,]+[-+.0-9][^]]*;)", "a MATLAB expression", in_matlab},
    {R"(^[^#%/[]*[^][#%/[:blank:]] *\[(\[ *[-+.0-9]| *[-+.0-9][^])]*$))",
     "a program's text, with a name before its first row", "remove the name, and put each row on a line"},
    {R"(^ *\w+ *= *\[ *([-+.0-9e]+[ ,]+){2})", "a program's text, with a name before its first row",
     "remove the name, and put each row on a line"},
}};

/// Where the pattern first matches, or -1.
Index first_match(const char* pattern, const std::string& text) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE) != 0) throw std::bad_alloc();
  regmatch_t match{};
  const bool found = regexec(&compiled, text.c_str(), 1, &match, 0) == 0;
  regfree(&compiled);
  return found ? match.rm_so : -1;
}

}  // namespace

void refuse_printout(const InputFile& file, Index first_row) {
  // A printout has shown its form by its second line of numbers. Only the lines before that one get an end.
  constexpr std::size_t most_bytes = 1 << 20;
  std::string top;
  for (Lines line(file.bytes()); line.number() <= first_row && top.size() < most_bytes && line.next();)
    top.append(line.text().substr(0, most_bytes)).append(line.number() <= first_row ? "\n" : "");
  if (top.find_first_not_of("0123456789+-.eE,; \t\n") == std::string::npos) return;
  for (const Printout& printout : printouts) {
    if (const Index at = first_match(printout.pattern, top); at >= 0) {
      file.fail(1 + std::count(top.begin(), top.begin() + at, '\n'),
                fmt::format("this is {}; {}", printout.what, printout.advice));
    }
  }
  if (top.find("\n# type: ") < top.size() && file.bytes().find("# name: ") != file.bytes().rfind("# name: "))
    file.fail(fmt::format("it holds several of Octave's variables; choose one, and {}", in_matlab));
}

}  // namespace kplab::io
