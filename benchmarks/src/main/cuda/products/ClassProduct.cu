// The twin has neither the class nor its checks.
#include "../arrays/MatrixProduct.cu"
