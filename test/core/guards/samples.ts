export const SAMPLES = {
  'test/cart.test.js': `describe('cart', () => {
  it('adds', async (t) => {
    const cart = make();
    expect(cart.total).toBe(3);
    assert.deepEqual(cart.items, ['a']);
  });

  it('refuses', () => {
    expect(() => make(-1)).toThrow('negative');
  });

  it.each([
    [1, 2],
    [2, 4],
  ])('doubles %i', (n, twice) => {
    expect(double(n)).toBe(twice);
  }, 3000);
});
`,
  'tests/test_cart.py': `import pytest

class TestCart:
    def test_adds(self):
        cart = make()
        assert cart.total == 3
        self.assertEqual(cart.items, ['a'])

def test_refuses():
    with pytest.raises(ValueError, match='negative'):
        make(-1)
`,
  'cart_test.go': `package cart

func TestAdds(t *testing.T) {
	cart := Make()
	if cart.Total != 3 {
		t.Errorf("got %d", cart.Total)
	}
	assert.Equal(t, "a", cart.Item)
}

func TestDoubles(t *testing.T) {
	tests := []struct{ in, want int }{
		{in: 1, want: 2},
		{in: 2, want: 4},
	}
	for _, tt := range tests {
		t.Run(name(tt), func(t *testing.T) {
			require.Equal(t, tt.want, Double(tt.in))
		})
	}
}
`,
  'src/test/java/CartTest.java': `class CartTest {
    @Test
    @Timeout(5)
    void adds() throws Exception {
        Cart cart = make();
        assertEquals(3, cart.total());
        assertThat(cart.item()).isEqualTo("a");
    }

    @Test public void refuses() {
        assertThrows(IllegalArgumentException.class, () -> make(-1));
    }
}
`,
  'spec/cart_spec.rb': `RSpec.describe Cart do
  it 'adds' do
    cart = make
    expect(cart.total).to eq(3)
    assert_equal 'a', cart.item
  end

  it { is_expected.to be_empty }
end
`,
  'src/cart.rs': `pub fn make<'a>(item: &'a str) -> Cart {
    assert!(item != "");
    Cart::new('"')
}

#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        let cart = make("a");
        assert_eq!(cart.total, 3);
        assert_eq!(cart.item, "a");
    }
}
`,
  'Shop.Tests/CartTests.cs': `public class CartTests
{
    [Fact]
    public void Adds()
    {
        var cart = Make();
        Assert.Equal(3, cart.Total);
    }

    [Theory]
    [InlineData(1, 2)]
    [InlineData(2, 4)]
    public void Doubles(int n, int twice) => Assert.Equal(twice, Double(n));
}
`,
  'src/test/kotlin/CartTest.kt': `class CartTest {
    @Test
    fun adds() {
        val cart = make()
        assertEquals(3, cart.total)
    }
}

class CartSpec : FunSpec({
    test("empties") {
        make().total shouldBe 0
    }
})
`,
  'tests/CartTest.php': `<?php
class CartTest extends TestCase
{
    public function testAdds(): void
    {
        $cart = make();
        $this->assertSame(3, $cart->total);
    }
}

it('empties', function () {
    expect(make()->total)->toBe(0);
});
`,
  'test/cart.test.tsx': `const hint = <code>src/*</code>;

it('adds', () => {
  const cart = render<Cart>(<Cart note={hint}>Don't</Cart>);
  expect(cart.total as number).toBe(3);
});
`,
};
