// nvcc fuses of its own accord.
#include "../arrays/MatrixProduct.cu"
