package dev.sassafras.examples.karatsuba;

import dev.sassafras.TaskQueue;
import dev.sassafras.Unsigned;

/** A task of Karatsuba's method, which gets a product from three of half the length. */
sealed interface Step {
    /** Up to this many limbs, the schoolbook method is the quicker. */
    int SCHOOLBOOK_LIMBS = 80;

    void run(TaskQueue<Step> queue);

    /** A stretch of an array that holds a natural number, its lowest 64 bits first. */
    record Limbs(long[] array, int start, int length) {
        static Limbs zero(int length) {
            return new Limbs(new long[length], 0, length);
        }

        long get(int i) {
            return i < length ? array[start + i] : 0;
        }

        Limbs below(int limb) {
            return new Limbs(array, start, limb);
        }

        Limbs from(int limb) {
            return new Limbs(array, start + limb, length - limb);
        }

        void setToSum(Limbs a, Limbs b) {
            long carry = 0;
            for (int i = 0; i < length; i++) {
                long x = a.get(i);
                long y = b.get(i);
                array[start + i] = x + y + carry;
                carry = Unsigned.carry(x, y, carry);
            }
        }

        void subtract(Limbs other) {
            long borrow = 0;
            for (int i = 0; i < length; i++) {
                long x = get(i);
                long y = other.get(i);
                array[start + i] = x - y - borrow;
                borrow = Unsigned.borrow(x, y, borrow);
            }
        }
    }

    /** The factors are equally long, and the product twice as long. */
    record Multiply(Limbs a, Limbs b, Limbs product) implements Step {
        @Override
        public void run(TaskQueue<Step> queue) {
            if (a.length() <= SCHOOLBOOK_LIMBS) {
                multiplyByColumns();
                return;
            }
            int half = (a.length() + 1) / 2;
            Limbs middle = Limbs.zero(2 * half + 2);
            queue.add(new Multiply(a.below(half), b.below(half), product.below(2 * half)));
            queue.add(new Multiply(a.from(half), b.from(half), product.from(2 * half)));
            queue.add(new Multiply(sumOfHalves(a, half), sumOfHalves(b, half), middle));
            queue.then(new AddMiddle(product, middle, half));
        }

        private static Limbs sumOfHalves(Limbs number, int half) {
            Limbs sum = Limbs.zero(half + 1);
            sum.setToSum(number.below(half), number.from(half));
            return sum;
        }

        /** A column's sum stays in three variables, so the inner loop stores nothing. */
        private void multiplyByColumns() {
            long low = 0;
            long high = 0;
            for (int column = 0; column < product.length(); column++) {
                long top = 0;
                for (int i = Math.max(0, column - a.length() + 1); i < Math.min(column + 1, a.length()); i++) {
                    long x = a.array()[a.start() + i];
                    long y = b.array()[b.start() + column - i];
                    long upper = Unsigned.multiplyHigh(x, y) + Unsigned.carry(low, x * y, 0);
                    top += Unsigned.carry(high, upper, 0);
                    low += x * y;
                    high += upper;
                }
                product.array()[product.start() + column] = low;
                low = high;
                high = top;
            }
        }
    }

    /** The product holds those of the lower halves and of the upper halves, and the middle that of their sums. */
    record AddMiddle(Limbs product, Limbs middle, int half) implements Step {
        @Override
        public void run(TaskQueue<Step> queue) {
            middle.subtract(product.below(2 * half));
            middle.subtract(product.from(2 * half));
            product.from(half).setToSum(product.from(half), middle);
        }
    }
}
