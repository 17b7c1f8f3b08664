#include "core/generator.hpp"

#include <gtest/gtest.h>

#include "core/fingerprint.hpp"
#include "core/matrix.hpp"
#include "support/simd_levels.hpp"

namespace kplab::test {
namespace {

Matrix<float> generated(const std::string& fill, std::uint64_t seed, Operand operand = Operand::first) {
  Matrix<float> values(100, 101);
  Generator(Fill::parse(fill), seed, operand, values.cols()).generate(values.view());
  return values;
}

TEST(Generator, AnyPartOnAnyCpuMatchesTheWhole) {
  const Matrix<float> all = generated("random", 5);
  for_each_simd_level([&] {
    Matrix<float> part(7, 40);
    Generator({}, 5, Operand::first, all.cols()).generate(part.view(), 30, 13);
    EXPECT_EQ(fingerprint(part.view()), fingerprint(all.view().block({{30, 37}, {13, 53}})));
  });
}

TEST(Generator, SeedsAndOperandsAreDifferentStreams) {
  const auto first = fingerprint(generated("random", 1).view());
  EXPECT_NE(first, fingerprint(generated("random", 2).view()));
  EXPECT_NE(first, fingerprint(generated("random", 1, Operand::second).view()));
}

TEST(Generator, FillsItsOpenInterval) {
  for (const auto& [name, floor] : {std::pair("random", -1.0F), std::pair("positive", 0.0F)}) {
    const Matrix<float> values = generated(name, 1);
    const auto [least, most] = std::minmax_element(values.data(), values.data() + values.size());
    EXPECT_TRUE(*least > floor && *least < floor + 0.01F && *most > 0.99F && *most < 1) << name;
  }
  EXPECT_EQ(generated("1,2", 1, Operand::second)(99, 100), 2);
}

TEST(Fingerprint, NoticesASwapAndASign) {
  Matrix<float> values = generated("random", 1);
  const auto original = fingerprint(values.view());
  std::swap(values(3, 4), values(3, 5));
  EXPECT_NE(fingerprint(values.view()), original);
  std::swap(values(3, 4), values(3, 5));
  values(99, 100) *= -1;
  EXPECT_NE(fingerprint(values.view()), original);
}

}  // namespace
}  // namespace kplab::test
