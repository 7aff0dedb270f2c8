package com.acme.shapes;

public record Square(int side) {
    public int area() {
        return side * side;
    }
}
