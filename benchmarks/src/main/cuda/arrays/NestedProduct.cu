// C++ keeps a matrix flat, so the twin is that of the flat product.
#include "MatrixProduct.cu"
