// Checks the installed OpenBLAS against plain loops, on signed input large enough to use its threads.
#include <cblas.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

enum { M = 301, N = 257, K = 203 };

static float a[M * K], b[K * N], c[M * N];

static void fill(float* values, int count, unsigned state) {
  for (int i = 0; i < count; ++i) {
    state = state * 1664525U + 1013904223U;
    values[i] = (float)(state >> 8U) / (float)(1U << 23U) - 1.0F;
  }
}

static int count_wrong_elements(float initial_c) {
  for (int i = 0; i < M * N; ++i) {
    c[i] = initial_c;
  }
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, M, N, K, 1.0F, a, K, b, N, 0.0F, c, N);
  int wrong = 0;
  for (int i = 0; i < M * N; ++i) {
    double exact = 0;
    double magnitude = 0;
    for (int k = 0; k < K; ++k) {
      const double term = (double)a[i / N * K + k] * b[k * N + i % N];
      exact += term;
      magnitude += fabs(term);
    }
    wrong += !(fabs(c[i] - exact) <= K * FLT_EPSILON * magnitude);
  }
  return wrong;
}

int main(void) {
  fill(a, M * K, 1);
  fill(b, K * N, 2);
  const int wrong = count_wrong_elements(1.0F);
  if (wrong > 0) {
    fprintf(stderr, "%s: sgemm got %d of %d elements wrong\n", openblas_get_config(), wrong, M * N);
    return 1;
  }
  // Only a warning, since the handout's 0.3.8 has this fault and must stay installable.
  if (count_wrong_elements(NAN) > 0) {
    fprintf(stderr, "%s: with beta = 0, sgemm keeps NaN that was in C\n", openblas_get_config());
  }
  return 0;
}
