/** The same function in each language, with a line of logging. */
export const SAMPLES: Record<string, string> = {
  'src/fee.js': `function fee(total, cart) {
  console.log('fee', total + 1);
  if (total > 10) {
    cart.clear();
  }
  return total * 2;
}`,
  'src/fee.ts': `function fee(total: number, cart: Array<Item>): number {
  this.logger.debug('fee', total + 1);
  if (total > 10) {
    cart.clear();
  }
  return total * 2;
}`,
  'src/fee.py': `def fee(total, cart):
    logging.info('fee %d', total + 1)
    if total > 10:
        cart.clear()

    return total * 2`,
  'src/fee.go': `package shop; func fee(total int, cart Cart) int {
	log.Printf("fee %d", total+1)
	if total > 10 {
		cart.clear()
	}
	return total * 2
}`,
  'src/Fee.java': `class Fee { int fee(int total, List<Item> cart) {
  LOG.info("fee", total + 1);
  if (total > 10) {
    cart.clear();
  }
  return total * 2;
} }`,
  'src/Fee.kt': `fun fee(total: Int, cart: List<Item>): Int {
  println(total + 1)
  if (total > 10) {
    cart.clear()
  }
  return total * 2
}`,
  'src/Fee.cs': `class Fee { int Of(int total, List<Item> cart) {
  _logger.LogInformation("fee", total + 1);
  if (total > 10) {
    cart.clear();
  }
  return total * 2;
} }`,
  'src/fee.rb': `def fee(total, cart)
  Rails.logger.info "fee", total + 1
  if total > 10
    cart.clear()
  end
  total * 2
end`,
  'src/fee.rs': `fn fee(total: u32, cart: &mut Vec<Item>) -> u32 {
    log::info!("fee {}", total + 1);
    if total > 10 {
        cart.clear();
    }
    total * 2
}`,
  'src/fee.php': `<?php function fee(int $total, $cart): int {
  $this->logger->info('fee', [$total + 1]);
  if ($total > 10) {
    $cart->clear();
  }
  return $total * 2;
}`,
};
